#include "unit/pools/dialogue.hpp"

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

namespace adit::pools {
namespace {

void replace_all(std::string& text, std::string_view old, const std::string& replacement) {
    for (auto at = text.find(old); at != std::string::npos; at = text.find(old, at + replacement.size())) {
        text.replace(at, old.size(), replacement);
    }
}

}  // namespace

DialectSettings test_settings() {
    return {.algorithm = algorithms::Algorithm("ethash"),
            .url = parse_pool_url("stratum://wallet.rig:secret@pool.example:1234")};
}

std::string wire(std::string text) {
    std::ranges::replace(text, '\'', '"');
    replace_all(text, "$header", header_hex);
    replace_all(text, "$other", other_header_hex);
    replace_all(text, "$seed", seed_hex);
    replace_all(text, "$target", target_hex);
    return text;
}

std::vector<std::string> login_lines(DialectKind kind) {
    switch (kind) {
        case DialectKind::classic:
            return {"{'id':1,'result':true}", "{'id':2,'result':true}"};
        case DialectKind::eth_proxy:
            return {"{'id':1,'result':true}"};
        case DialectKind::iron_fish:
            return {"{'id':70,'method':'mining.subscribed','body':{'clientId':5,'xn':'a2eea0'}}",
                    "{'id':71,'method':'mining.set_target','body':{'target':'$target'}}"};
        case DialectKind::ergo:
        case DialectKind::kawpow:
        case DialectKind::ethereum_stratum_1:
            return {
                "{'id':1,'result':[['mining.notify','ae68','EthereumStratum/1.0.0'],'a2eea0'],'error':null}",
                "{'id':2,'result':true,'error':null}", "{'id':3,'result':true,'error':null}"};
        case DialectKind::ethereum_stratum_2:
            return {"{'id':1,'result':{'proto':'EthereumStratum/2.0.0','resume':'1','timeout':'14'}}",
                    "{'id':2,'result':'s-1'}", "{'id':3,'result':'w-1'}",
                    "{'method':'mining.set','params':{'epoch':'32','algo':'ethash','extranonce':'a2eea0'}}"};
        case DialectKind::getwork:
            break;
    }
    return {};
}

std::string job_line(DialectKind kind, const std::string& header) {
    switch (kind) {
        case DialectKind::classic:
            return "{'method':'mining.notify','params':['j1','0x" + header + "','0x$seed','0x$target',true]}";
        case DialectKind::ethereum_stratum_1:
            return "{'id':null,'method':'mining.notify','params':['j1','$seed','" + header + "',true]}";
        case DialectKind::ethereum_stratum_2:
            return "{'method':'mining.notify','params':['j1','16e360','" + header + "','1']}";
        case DialectKind::kawpow:
            return "{'method':'mining.notify','params':['j1','" + header +
                   "','$seed','$target',true,375000,'1b00']}";
        case DialectKind::iron_fish:
            // After 32 bytes comes the height, which is 1,959,000.
            return "{'id':72,'method':'mining.notify','body':{'miningRequestId':7,'header':'" + header +
                   "58e41d00" + std::string(288, '1') + "'}}";
        case DialectKind::ergo:
            return "{'id':null,'method':'mining.notify','params':['j1',1955000,'" + header +
                   "','','',4,'26959535291011309493156476344723991336010898738574164086137773096960','',true]"
                   "}";
        case DialectKind::eth_proxy:
        case DialectKind::getwork:
            break;
    }
    return "{'id':2,'result':['0x" + header + "','0x$seed','0x$target','0x16e360']}";
}

Dialogue::Dialogue(DialectKind kind, DialectSettings settings) {
    const std::map<DialectKind, std::string_view> own_algorithms{{DialectKind::kawpow, "kawpow"},
                                                                 {DialectKind::iron_fish, "fishhash"},
                                                                 {DialectKind::ergo, "autolykos2"}};
    if (own_algorithms.contains(kind) && settings.algorithm == test_settings().algorithm) {
        settings.algorithm = algorithms::Algorithm(own_algorithms.at(kind));
    }
    dialect_ = make_dialect(kind, std::move(settings));
    dialect_->start(now_);
    collect();
}

Dialogue Dialogue::mining(DialectKind kind, DialectSettings settings) {
    Dialogue dialogue{kind, std::move(settings)};
    for (const auto& line : login_lines(kind)) {
        dialogue.receive(line);
    }
    dialogue.receive(job_line(kind));
    dialogue.events_.clear();
    dialogue.output_.clear();
    return dialogue;
}

void Dialogue::receive(const std::string& line) {
    receive_bytes(wire(line) + "\n");
}

void Dialogue::receive_bytes(std::string_view bytes) {
    dialect_->receive(bytes, now_);
    collect();
}

void Dialogue::wait(Duration time) {
    const auto end = now_ + time;
    while (dialect_->deadline() <= end) {
        now_ = dialect_->deadline();
        dialect_->advance(now_);
    }
    now_ = end;
    collect();
}

std::string Dialogue::submit(std::uint64_t nonce, const std::optional<Job>& job) {
    Share share{.job = std::make_shared<const Job>(job ? *job : job_.value()), .nonce = nonce};
    share.mix_hash.fill(0x77);
    const auto id_at = output_.size() + std::string_view{"{'id':"}.size();
    dialect_->submit(share, ++last_ticket_, now_);
    collect();
    return output_.substr(id_at, output_.find(',', id_at) - id_at);
}

void Dialogue::report_hashrate(std::uint64_t hashrate) {
    dialect_->report_hashrate(hashrate, now_);
    collect();
}

ShareAnswer Dialogue::answer_to(std::string reply) {
    replace_all(reply, "$id", submit(job().work.extranonce.value));
    receive(reply);
    return take<ShareAnswer>().at(0);
}

std::vector<std::string> Dialogue::sent() {
    std::istringstream stream{std::exchange(output_, {})};
    std::vector<std::string> lines;
    for (std::string line; std::getline(stream, line);) {
        std::ranges::replace(line, '"', '\'');
        replace_all(line, header_hex, "$header");
        replace_all(line, other_header_hex, "$mix");
        replace_all(line, std::string(64, '0'), "$client");
        replace_all(line, "Adit/" ADIT_VERSION, "$agent");
        lines.push_back(line);
    }
    return lines;
}

std::string Dialogue::complaints() {
    std::string texts;
    for (const auto& notice : take<Notice>()) {
        texts += notice.text + "\n";
    }
    for (const auto& failure : take<Failure>()) {
        texts += failure.reason + "\n";
    }
    return texts;
}

void Dialogue::collect() {
    output_ += dialect_->take_output();
    for (auto& event : dialect_->take_events()) {
        if (const auto* request = std::get_if<OptionalRequest>(&event)) {
            optional_requests_.push_back(*request);
            continue;
        }
        if (const auto* job = std::get_if<Job>(&event)) {
            job_ = *job;
        }
        failed_ = failed_ || std::holds_alternative<Failure>(event);
        events_.push_back(std::move(event));
    }
}

}  // namespace adit::pools
