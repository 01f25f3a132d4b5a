# shellcheck shell=bash
# Installs what the scripts need on Debian and Ubuntu. Source it from the top of the checkout.

# Runs apt-get as root, and tries again while another program holds one of its locks, as automatic updates do after
# a boot. apt's own DPkg::Lock::Timeout covers neither the lock of the lists nor that of the downloads.
apt_get_when_free() {
    local errors has_told=false as_root=()
    ((EUID == 0)) || as_root=(sudo)
    until errors=$("${as_root[@]}" env LC_ALL=C DEBIAN_FRONTEND=noninteractive apt-get -qq "$@" 2>&1 >&3); do
        if [[ $errors != *'Could not get lock'* ]]; then
            echo "$errors" >&2
            return 1
        fi
        $has_told || echo "Waiting for another program to finish with apt: $(grep -m 1 'get lock' <<<"$errors")" >&2
        has_told=true
        sleep 1
    done 3>&2
    [[ -z $errors ]] || echo "$errors" >&2
}

# Installs those of the named packages that are missing, and says which.
install_packages() {
    local name missing=()
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. Needed, by Debian's names: $*" >&2
        return
    fi
    for name in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed ]] || missing+=("$name")
    done
    ((${#missing[@]})) || return 0
    echo "Installing: ${missing[*]}" >&2
    apt_get_when_free update
    apt_get_when_free install -y --no-install-recommends --no-remove "${missing[@]}"
}
