// Reads a known-answer file: cases that start with `count = N`, and fields of the form `name = HEX`.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace pqvp {

using Bytes = std::vector<uint8_t>;

struct VectorField {
    Bytes bytes;
    size_t line;
};

struct VectorCase {
    std::string count;
    size_t line;
    std::map<std::string, VectorField> fields;
};

/// `file` names the text in messages. Throws InputError.
std::vector<VectorCase> parse_vectors(std::string_view text, const std::string& file);

}  // namespace pqvp
