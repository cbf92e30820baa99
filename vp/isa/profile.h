// Activity by instruction address.
#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "vp/isa/hart.h"

namespace pqvp::isa {

class Profile {
public:
    /// Past this many addresses, a new one is charged to the start of its 4 KiB page, which bounds the memory
    /// used.
    static constexpr size_t max_exact_addresses = size_t{1} << 20;

    void add(uint32_t pc, const Activity& activity);
    std::vector<ProfileEntry> sorted() const;

private:
    std::unordered_map<uint32_t, Activity> by_address_;
};

}  // namespace pqvp::isa
