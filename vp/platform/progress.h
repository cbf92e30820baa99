// Shows on standard error how far a long run has come.
#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <functional>
#include <string>

namespace pqvp {

/// A terminal gets one line, rewritten and at last erased. A log gets a line now and then.
class Progress {
public:
    explicit Progress(std::function<std::string()> describe) : describe_(std::move(describe)) {}
    Progress(const Progress&) = delete;
    ~Progress() {
        if (shown_ && terminal_) std::fputs("\r\033[K", stderr);
    }

    void tick() {
        using namespace std::chrono_literals;
        const auto now = std::chrono::steady_clock::now();
        if (now - last_ < (terminal_ ? (shown_ ? 200ms : 500ms) : (shown_ ? 10s : 2s))) return;
        std::fprintf(stderr, terminal_ ? "\r%s\033[K" : "%s\n", describe_().c_str());
        last_ = now;
        shown_ = true;
    }

private:
    std::function<std::string()> describe_;
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
    bool terminal_ = isatty(STDERR_FILENO);
    bool shown_ = false;
};

}  // namespace pqvp
