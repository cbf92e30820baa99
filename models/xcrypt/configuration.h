// What a scenario sets in the tiles.
#pragma once

#include "models/xcrypt/design.h"
#include "vp/core/settings.h"

namespace pqvp::xcrypt {

/// Saber's q and p.
inline constexpr uint32_t matrix_modulus = 1 << 13, rounded_modulus = 1 << 10;

enum class Role { encrypt, decrypt };
inline const char* name_of(Role role) { return role == Role::encrypt ? "encrypt" : "decrypt"; }

enum class Costing { exact, as_published };
/// What a converter does when fewer bits are asked of it than its input spans.
enum class AdcKind { modulo, full, clipping, coarse };

struct AdcSettings {
    AdcKind kind;
    int most_bits;
    int columns;  ///< That share one, in the plain read-out.
};

/// Conductances and their spreads are relative to a cell that is on.
struct Cells {
    bool are_ideal() const { return sigma == 0 && off_conductance == 0 && stuck_on == 0 && stuck_off == 0; }

    double sigma, read_sigma, weight_sigma;
    double off_conductance;
    bool cancel_off_current;
    double stuck_on, stuck_off;
    int64_t endurance;
};

struct Timings {
    Time adc_sample, sac_level, row_write;
};

struct Configuration {
    static Specification specification();
    Configuration(const Section& settings, Role role);

    /// That the tile meets in Saber.
    uint32_t widest_modulus() const { return role == Role::encrypt ? matrix_modulus : rounded_modulus; }

    Role role;
    Design design;
    Costing costing;
    AdcSettings adc;
    Cells cells;
    Timings timings;
};

}  // namespace pqvp::xcrypt
