#include "models/xcrypt/design.h"

#include <algorithm>
#include <array>

namespace pqvp::xcrypt {

const std::vector<Design>& designs() {
    using Sum = Readout::Sum;
    constexpr auto readouts = std::to_array<Readout>({
        {"", Sum::nothing, false},
        {"-adcshare", Sum::nothing, true},
        {"-cascade", Sum::buffered, true},
        {"-sac-basic", Sum::cells, true},
        {"-sac-2x", Sum::copies, true, 2},
        {"-sac-3x", Sum::copies, true, 3},
        {"-sac-4x", Sum::copies, true, 4},
        {"-sac-5x", Sum::copies, true, 5},
        {"-sac-all", Sum::copies, true, Readout::all_bits},
    });
    // The paper gives no points. Toom-Cook's are those of Saber's reference code.
    static const std::vector<Algorithm::Point> karatsuba{{0, 1}, {1, 0}, {1, 1}};
    static const std::vector<Algorithm::Point> toom{{0, 1}, {1, 0}, {1, 1}, {-1, 1}, {1, 2}, {-1, 2}, {2, 1}};
    static const std::array algorithms{Algorithm("sb", {}), Algorithm("k2", {karatsuba}),
                                       Algorithm("k4", {karatsuba, karatsuba}), Algorithm("tc4", {toom}),
                                       Algorithm("tc4k2", {toom, karatsuba})};
    static const std::vector<Design> all = [&] {
        std::vector<Design> pairs;
        for (const Algorithm& algorithm : algorithms) {
            for (const Readout& readout : readouts) pairs.push_back({&algorithm, readout});
        }
        return pairs;
    }();
    return all;
}

const Design& design_named(std::string_view name) {
    return designs().at(std::ranges::find(designs(), name, &Design::name) - designs().begin());
}

}  // namespace pqvp::xcrypt
