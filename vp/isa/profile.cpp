#include "vp/isa/profile.h"

#include <algorithm>

#include "vp/isa/tally.h"

namespace pqvp::isa {

void Profile::add(uint32_t pc, const Activity& activity) {
    if (activity == Activity{}) return;
    if (by_address_.size() >= max_exact_addresses && !by_address_.contains(pc)) pc &= ~0xfffU;
    accumulate(by_address_[pc], activity);
}

std::vector<ProfileEntry> Profile::sorted() const {
    std::vector<ProfileEntry> entries;
    entries.reserve(by_address_.size());
    for (const auto& [pc, activity] : by_address_) entries.push_back({pc, activity});
    std::ranges::sort(entries, {}, &ProfileEntry::pc);
    return entries;
}

}  // namespace pqvp::isa
