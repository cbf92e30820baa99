#include "models/xcrypt/engine.h"

#include <fmt/core.h>

#include <numeric>
#include <utility>

namespace pqvp::xcrypt {
namespace {

Outcome refused(Fault fault, std::string cause) { return {.fault = fault, .warning = std::move(cause)}; }

void note_caveats(const Configuration& configuration, Shape shape, uint32_t modulus, Caveats& caveats) {
    const Schedule schedule(configuration, Layout(configuration, shape, Costing::exact), modulus);
    const Readout& readout = configuration.design.readout;
    if (schedule.narrows && configuration.adc.kind == AdcKind::modulo)
        caveats.conditions.emplace(
            "a hypothetical modulo ADC, at the cost of an ordinary one of as few bits");
    if (configuration.costing == Costing::as_published)
        caveats.conditions.emplace("the paper's costing, which leaves out some of the work that is done");
    if (configuration.cells.sigma == 0 && !readout.is_digital())
        caveats.conditions.emplace("cells with no variation, which analog sums barely tolerate");
    if (shape.rank > Shape().rank) caveats.extensions.emplace("a fourth multiplier");
    if (modulus % 2 != 0) caveats.extensions.emplace("an odd modulus, for ML-KEM");
    if (configuration.cells.cancel_off_current)
        caveats.extensions.emplace("cancelling the current of cells that are off");
    if (Schedule(configuration, Layout(configuration, shape, configuration.costing), modulus).widest > 10)
        caveats.extrapolations.emplace("ADCs of more than 10 bits");
    if (readout.sum == Readout::Sum::buffered) caveats.extrapolations.emplace("CASCADE's buffer");
}

}  // namespace

Engine::Unit::Unit(const Section& settings, Role role, uint64_t seed)
    : tile(Configuration(settings, role), Uniform{seed, static_cast<uint64_t>(role)}()),
      area(area_of(parts_for_product(tile.configuration(), {}, tile.configuration().widest_modulus()),
                   settings)) {}

Engine::Engine(const Section& settings, uint64_t seed, Caveats& caveats)
    : settings_(settings),
      caveats_(caveats),
      units_{Unit(settings, Role::encrypt, seed), Unit(settings, Role::decrypt, seed)} {}

Outcome Engine::start(uint32_t command) {
    Unit& unit = units_[reg::command.tile.of(command)];
    writing_ = nullptr;
    Outcome outcome = refused(Fault::operation, "there is no operation 0");
    switch (static_cast<Operation>(reg::command.operation.of(command))) {
        case Operation::program:
            outcome = program(unit, {static_cast<int>(reg::command.rank.of(command)),
                                     static_cast<int>(reg::command.bound.of(command))});
            input = {};
            break;
        case Operation::multiply: outcome = multiply(unit, reg::command.modulus.of(command)); break;
        case Operation::erase: outcome = erase(unit); break;
    }
    const Configuration& configuration = unit.tile.configuration();
    outcome.name = fmt::format("{} tile: {}", name_of(configuration.role), outcome.name);
    if (unit.tile.most_writes() > configuration.cells.endurance && !std::exchange(worn_out_, true))
        outcome.warning = fmt::format("cells of the {} tile have worn out, and no longer switch on",
                                      name_of(configuration.role));
    return outcome;
}

void Engine::complete() {
    if (!writing_) return;
    writing_->ready = !writing_->secret.empty();
    if (!writing_->ready) writing_->held = 0;
}

Outcome Engine::program(Unit& unit, Shape shape) {
    if (shape.rank < 1 || shape.rank > max_rank || shape.bound < 1) {
        return refused(Fault::shape, fmt::format("rank {} is not from 1 to {}, or bound {} from 1 to {}",
                                                 shape.rank, max_rank, shape.bound, max_bound));
    }
    const auto secret = std::span(input).first(shape.rank * degree);
    const auto [least, most] = std::ranges::minmax(secret);
    if (least < -shape.bound || most > shape.bound)
        return refused(Fault::secret,
                       fmt::format("the secret has a coefficient beyond its bound of {}", shape.bound));
    unit.secret.assign(secret.begin(), secret.end());
    unit.tile.program(secret, shape);
    unit.ready = false;
    unit.held = std::max(unit.held, shape.rank);
    writing_ = &unit;
    return {"program", bill_for_writing(unit.tile.configuration(), shape)};
}

Outcome Engine::erase(Unit& unit) {
    if (unit.held == 0) return {};
    unit.secret.clear();
    unit.tile.erase(unit.held);
    unit.ready = false;
    writing_ = &unit;
    Bill bill = bill_for_writing(unit.tile.configuration(), {unit.held, unit.tile.shape().bound});
    bill.events[shift_add] = 0;
    return {"erase", bill};
}

Outcome Engine::multiply(Unit& unit, uint32_t modulus) {
    if (modulus < 2 || modulus > matrix_modulus ||
        (!std::has_single_bit(modulus) && std::gcd(modulus, 30) != 1)) {
        return refused(Fault::modulus,
                       fmt::format("the modulus {} is not from 2 to 8192, or has a factor below 7 and is "
                                   "no power of two",
                                   modulus));
    }
    if (!unit.ready) return refused(Fault::no_secret, "the tile holds no whole secret");
    output = unit.tile.multiply(input, modulus);
    Outcome outcome{"multiply", bill_for(unit, modulus)};
    if (output != exact_product(input, unit.secret, modulus) && wrong_products_++ == 0)
        outcome.warning = "a product came out wrong; later ones are only counted";
    return outcome;
}

const Bill& Engine::bill_for(Unit& unit, uint32_t modulus) {
    const Configuration& configuration = unit.tile.configuration();
    const Shape shape = unit.tile.shape();
    const auto [entry, is_new] = unit.bills.try_emplace({shape, modulus});
    if (is_new) {
        entry->second = bill_for_product(configuration, shape, modulus);
        unit.area = std::max(unit.area, area_of(parts_for_product(configuration, shape, modulus), settings_));
        note_caveats(configuration, shape, modulus, caveats_);
    }
    return entry->second;
}

}  // namespace pqvp::xcrypt
