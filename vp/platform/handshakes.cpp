#include "vp/platform/handshakes.h"

#include <fmt/core.h>

namespace pqvp {

void Handshakes::add(Node& node, const Outcome& outcome) {
    const auto report = [&](const std::string& message) {
        node.report(Severity::error, outcome.time, "handshake", message);
    };
    const bool from_server = node.address == server_address;
    if (outcome.failure) report(fmt::format("failed: {}", *outcome.failure));

    Unpaired& waiting = unpaired_[from_server ? outcome.peer : node.address];
    (from_server ? waiting.server : waiting.client).push_back(outcome);
    if (waiting.client.empty() || waiting.server.empty()) return;

    const Outcome& client = waiting.client.front();
    const Outcome& server = waiting.server.front();
    if (client.failure || server.failure) {
        ++failed_;
    } else if (client.fingerprint != server.fingerprint || !client.latency) {
        ++failed_;
        report(client.latency ? "both sides accepted, but their keys differ"
                              : "the client gave its outcome outside a span named 'handshake'");
    } else {
        latencies_.push_back(*client.latency);
        key_digest_ += client.fingerprint;
    }
    waiting.client.pop_front();
    waiting.server.pop_front();
}

int64_t Handshakes::failed() const {
    int64_t count = failed_;
    for (const auto& [address, waiting] : unpaired_)
        count += std::ssize(waiting.client) + std::ssize(waiting.server);
    return count;
}

}  // namespace pqvp
