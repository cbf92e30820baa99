// Reading what users supply, and telling them what is wrong with it.
#pragma once

#include <filesystem>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace pqvp {

/// The user's mistake. The program prints the message and exits with status 2.
struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Runs `work`, and puts "`where`: " before the message of any InputError from it.
template <class Work>
auto with_context(const std::string& where, const Work& work) {
    try {
        return work();
    } catch (const InputError& error) {
        throw InputError(where + ": " + error.what());
    }
}

std::string read_file(const std::filesystem::path& path, size_t max_mebibytes);

/// The name that is fewest edits from `word`.
std::string nearest(std::string_view word, std::span<const std::string> names);

/// "; did you mean 'NAME'?" if a name is only a slip away from `word`, and otherwise nothing.
std::string suggestion(std::string_view word, std::span<const std::string> names);

/// The parts of "a+b", empty ones included.
std::vector<std::string> split_at_plus(const std::string& text);
std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

/// Text from a guest or a file, made safe to show: a byte outside printable ASCII becomes `\xNN`.
std::string printable(std::string_view text);

}  // namespace pqvp
