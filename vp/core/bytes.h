// An array of words as the bus sees it: the host, like the guest, is little-endian.
#pragma once

#include <cstdint>
#include <span>

namespace pqvp {

template <class Words>
std::span<uint8_t> bytes_of(Words& words) {
    return {reinterpret_cast<uint8_t*>(words.data()), std::span(words).size_bytes()};
}

}  // namespace pqvp
