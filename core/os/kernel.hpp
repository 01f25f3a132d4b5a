// The versions of the operating system and its drivers, for a bug report.
#pragma once

#include <string>

namespace adit::os {

/// Returns a text such as "Debian GNU/Linux 12 (bookworm), Linux 6.1.0 on x86_64".
std::string system_name();

/// Returns an empty text for a driver that is part of the kernel's own source, and has no other version.
std::string driver_version(const std::string& driver);

}  // namespace adit::os
