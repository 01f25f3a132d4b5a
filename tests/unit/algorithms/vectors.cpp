#include "unit/algorithms/vectors.hpp"

#include "algorithms/work.hpp"
#include "base/hash.hpp"

#include <openssl/evp.h>
#include <boost/algorithm/hex.hpp>
#include <boost/json/parse.hpp>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>

namespace adit::test {

extern const char* const known_answers_json;

namespace {

namespace json = boost::json;

std::string_view text(const json::value& entry, std::string_view key) {
    return entry.at(key).as_string();
}

Hash256 hash(const json::value& entry, std::string_view key) {
    return parse_hash(text(entry, key)).value();
}

std::uint64_t number(const json::value& entry, std::string_view key) {
    return entry.at(key).to_number<std::uint64_t>();
}

bool has(const json::value& entry, std::string_view key) {
    return entry.as_object().contains(key);
}

std::optional<Hash256> optional_hash(const json::value& entry, std::string_view key) {
    return has(entry, key) ? std::optional(hash(entry, key)) : std::nullopt;
}

const char* vectors_folder() {
    const char* const folder = std::getenv("ADIT_VECTORS");
    return folder == nullptr ? "" : folder;
}

json::value read_file(const char* name) {
    const auto path = std::filesystem::path(vectors_folder()) / name;
    std::ifstream file(path);
    if (!file) {
        throw std::runtime_error("cannot read " + path.string());
    }
    // Parsing the stream itself trips an assertion in Boost 1.81.
    return json::parse(std::string(std::istreambuf_iterator<char>(file), {}));
}

void append_hashes(const json::value& file, std::vector<HashVector>& vectors) {
    for (const json::value& entry : file.at("vectors").as_array()) {
        const auto algorithm =
            algorithms::Algorithm::find(text(has(entry, "algorithm") ? entry : file, "algorithm"));
        algorithms::Work work;
        work.set_header(
            parse_hex_bytes(text(entry, has(entry, "header") ? "header" : "header_hash")).value());
        vectors.push_back({
            .algorithm = algorithm.value(),
            .block = number(entry, "block"),
            .epoch_number = has(entry, "epoch") ? std::optional(number(entry, "epoch")) : std::nullopt,
            .header = work.header,
            .nonce = parse_hex_number(text(entry, "nonce")).value(),
            .result = {hash(entry, "mix_hash"), hash(entry, "final_hash")},
            .target = optional_hash(entry, "target"),
            .long_header = work.long_header,
        });
    }
}

/// The files also list Etchash epochs from before any chain forked, which no block leads to.
algorithms::Epoch epoch_of(std::string_view algorithm, const json::value& entry) {
    const auto epoch = entry.at("epoch").to_number<std::uint32_t>();
    return {.number = epoch,
            .seed_count = algorithm == "etchash" ? 2 * epoch : epoch,
            .parents = algorithm == "kawpow" ? 512U : 256U};
}

}  // namespace

std::vector<HashVector> known_answers() {
    std::vector<HashVector> vectors;
    append_hashes(json::parse(known_answers_json), vectors);
    return vectors;
}

bool have_public_vectors() {
    return *vectors_folder() != '\0';
}

std::vector<HashVector> public_hashes() {
    std::vector<HashVector> vectors;
    for (const char* name : {"ethash.json", "etchash.json", "kawpow.json", "pow_only.json"}) {
        append_hashes(read_file(name), vectors);
    }
    return vectors;
}

std::vector<EpochVector> public_epochs() {
    const json::value file = read_file("epochs.json");
    std::vector<EpochVector> vectors;
    for (const char* algorithm : {"ethash", "etchash", "kawpow"}) {
        for (const json::value& entry : file.at("algorithms").at(algorithm).at("epochs").as_array()) {
            vectors.push_back({.epoch = epoch_of(algorithm, entry),
                               .seed = hash(entry, "seed_hash"),
                               .light_cache_bytes = number(entry, "light_cache_bytes"),
                               .dataset_bytes = number(entry, "dataset_bytes"),
                               .light_cache_keccak256 = optional_hash(entry, "light_cache_keccak256")});
            if (has(entry, "dataset_items")) {
                for (const json::value& item : entry.at("dataset_items").as_array()) {
                    vectors.back().items_in_hex.emplace(number(item, "index"), text(item, "item"));
                }
            }
        }
    }
    return vectors;
}

std::vector<PublishedFiles> published_files() {
    const json::value file = read_file("published_files.json");
    std::vector<std::uint8_t> prefix;
    boost::algorithm::unhex(text(file, "prefix"), std::back_inserter(prefix));
    std::vector<PublishedFiles> files;
    for (const json::value& entry : file.at("files").as_array()) {
        files.push_back({epoch_of(text(entry, "algorithm"), entry), prefix, hash(entry, "light_cache_sha256"),
                         hash(entry, "dataset_sha256")});
    }
    return files;
}

Hash256 file_sha256(const PublishedFiles& files,
                    const std::function<std::span<const Hash512>()>& next_piece) {
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    EVP_DigestInit(context.get(), EVP_sha256());
    EVP_DigestUpdate(context.get(), files.prefix.data(), files.prefix.size());
    for (auto piece = next_piece(); !piece.empty(); piece = next_piece()) {
        EVP_DigestUpdate(context.get(), piece.data(), piece.size_bytes());
    }
    Hash256 digest{};
    EVP_DigestFinal(context.get(), digest.data(), nullptr);
    return digest;
}

}  // namespace adit::test
