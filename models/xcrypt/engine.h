// The two tiles behind their input and output registers: commands, their checks, and what a run has shown.
#pragma once

#include "models/xcrypt/bill.h"
#include "models/xcrypt/tile.h"
#include "registers/xcrypt.h"
#include "vp/core/caveats.h"

namespace pqvp::xcrypt {

namespace reg = regs::xcrypt;

enum class Operation : uint32_t { program = 1, multiply, erase };
enum class Fault : uint32_t { none, operation, shape, secret, modulus, no_secret };

struct Outcome {
    std::string name;
    Bill bill;
    Fault fault = Fault::none;
    std::string warning;  ///< The cause of a fault, or the first sign of noise or wear.
};

class Engine {
public:
    Engine(const Section& settings, uint64_t seed, Caveats& caveats);

    /// Does all of a command's work, but its tile is of no use until `complete`.
    Outcome start(uint32_t command);
    void complete();
    void clear_memories() { input = {}, output = {}; }

    /// A bit for each tile.
    uint32_t holding() const { return (units_[0].held != 0) | (units_[1].held != 0) << 1; }
    /// Of both tiles, in mm2: each is built for Saber, or for the most that it has been asked to do.
    double area() const { return units_[0].area + units_[1].area; }
    int64_t most_writes() const {
        return std::max(units_[0].tile.most_writes(), units_[1].tile.most_writes());
    }
    int64_t saturated_samples() const {
        return units_[0].tile.saturated_samples() + units_[1].tile.saturated_samples();
    }
    int64_t wrong_products() const { return wrong_products_; }

    std::array<int32_t, max_rank * degree> input{};
    Coefficients output{};

private:
    struct Unit {
        Unit(const Section& settings, Role role, uint64_t seed);

        Tile tile;
        std::vector<int32_t> secret;  ///< As firmware gave it, to tell when a product is wrong.
        bool ready = false;
        int held = 0;  ///< Multipliers that may hold a secret.
        double area;
        std::map<std::pair<Shape, uint32_t>, Bill> bills;
    };

    Outcome program(Unit& unit, Shape shape);
    Outcome multiply(Unit& unit, uint32_t modulus);
    Outcome erase(Unit& unit);
    const Bill& bill_for(Unit& unit, uint32_t modulus);

    Section settings_;
    Caveats& caveats_;
    std::array<Unit, 2> units_;
    Unit* writing_ = nullptr;  ///< The one whose cells the last command is changing.
    bool worn_out_ = false;
    int64_t wrong_products_ = 0;
};

}  // namespace pqvp::xcrypt
