// The coprocessor on the bus: the authors' host registers, our additions to them, and its energy.
#include "vp/core/device.h"

#include <fmt/core.h>

#include <cstring>

#include "models/saber/engine.h"
#include "models/saber/published.toml.h"
#include "models/saber/validation.h"
#include "vp/core/registry.h"

namespace pqvp::saber {
namespace {

namespace reg = regs::saber;

/// By Fault.
constexpr std::array<std::string_view, 7> fault_texts{
    "",
    "its opcode is not assigned",
    "the hash cannot take the lengths that LEN gave",
    "a hash follows a hash with no CLEAR between",
    "VERIFY cannot compare 512 words or more",
    "a filler waits for a unit, but none is selected",
    "the program has no END",
};

class Coprocessor : public Device {
public:
    explicit Coprocessor(const DeviceContext& context)
        : Device(context, reg::map),
          engine_(settings),
          clock_(settings),
          gated_(settings.flag("clock_gating")),
          timer_(node.timeline, [this] { advance(); }) {
        for (const std::string_view unit : unit_names) units_.push_back(&meter(unit));
        interrupt_on(reg::interrupt_status, reg::interrupt_enable);

        const auto when_idle = [this](uint32_t) { return running() ? "a program is running" : nullptr; };
        registers.attach(reg::program_memory, engine_.program_memory(), when_idle);
        registers.attach(reg::data_memory, engine_.datapath.memory.bytes(), when_idle);
        registers.guard_reads(reg::read_data, when_idle);
        registers.on_read(reg::read_data, [this](uint32_t half) { return fetch(half); });
        registers.guard_writes(reg::address, [when_idle](uint32_t value) {
            return reg::address.write_enable.of(value) ? when_idle(value) : nullptr;
        });
        registers.on_write(reg::address, [this](uint32_t, uint32_t) { store(); });
        registers.on_write(reg::write_data, [this](uint32_t, uint32_t) { store(); });

        registers.guard_writes(reg::mode, [when_idle](uint32_t value) {
            return value < schemes.size() ? when_idle(value) : "there is no such mode";
        });
        registers.on_write(reg::mode,
                           [this](uint32_t mode, uint32_t) { engine_.datapath.scheme = schemes[mode]; });
        registers.guard_writes(reg::control, [this](uint32_t value) {
            const bool storing = registers.get(reg::address.write_enable);
            return starts(value) && storing ? "address.write_enable is still set" : nullptr;
        });
        registers.on_write(reg::control, [this](uint32_t value, uint32_t) { control(value); });
        registers.on_read(reg::status, [this](uint32_t) {
            if (!running()) return registers.get(reg::status);
            return static_cast<uint32_t>(cycles_so_far() << reg::status.cycles.shift);
        });
    }

private:
    bool running() const { return started_ && !registers.get(reg::status.done); }
    bool starts(uint32_t control) const { return control == reg::control.start.mask && !started_; }
    int64_t cycles_so_far() const { return (now() - start_) / clock_.period(); }

    uint32_t fetch(uint32_t half) {
        uint32_t value = 0;
        std::memcpy(&value, &engine_.datapath.memory.bytes()[registers.get(reg::address.word) * 8 + half * 4],
                    4);
        return value;
    }

    void store() {
        if (!registers.get(reg::address.write_enable)) return;
        const auto memory =
            registers.get(reg::address.program) ? engine_.program_memory() : engine_.datapath.memory.bytes();
        const uint64_t word = registers.get_pair(reg::write_data);
        std::memcpy(&memory[registers.get(reg::address.word) * sizeof word % memory.size()], &word,
                    sizeof word);
    }

    void control(uint32_t value) {
        if (reg::control.reset.of(value)) {
            timer_.cancel();
            engine_.reset();
            registers.set(reg::status, 0);
            registers.set(reg::error, 0);
            started_ = ending_ = false;
        } else if (starts(value)) {
            if (engine_.word_at(0).bits != 0)
                warn("program slot 0 is not zero; the RTL would let it leak into the core");
            started_ = true;
            start_ = now();
            cause_ = transaction();
            advance();
        }
    }

    void advance() {
        if (ending_) {
            registers.set(reg::status.cycles, cycles_so_far());
            registers.set(reg::status.done, 1);
            signal(reg::interrupt_status.done);
            return;
        }
        const Step step = engine_.step();
        Time time = spend("sequencer", std::nullopt, step.sequencing, now());
        if (step.instruction)
            time = spend(step.instruction->mnemonic, step.instruction->unit, step.busy, time);
        if (step.ignored_slot)
            warn(fmt::format("slot {} did nothing: it repeats an opcode with no CLEAR between",
                             *step.ignored_slot));
        if (step.fault != Fault::none) {
            registers.set(reg::error.fault, static_cast<uint32_t>(step.fault));
            registers.set(reg::error.slot, step.slot);
            warn(fmt::format("stopped at slot {}: {}", step.slot,
                             fault_texts.at(static_cast<size_t>(step.fault))));
        }
        ending_ = !step.instruction;
        timer_.start(time);
    }

    /// The RTL gates no clock, so every unit draws its share in every cycle of a program.
    Time spend(std::string_view name, std::optional<Unit> at_work, Cycles cycles, Time start) {
        Energy energy = sequencer_.charge(cycles.count()) + data_memory_.charge(cycles.count());
        for (size_t index = 0; index < units_.size(); ++index) {
            const auto unit = static_cast<Unit>(index);
            const uint32_t copies = unit == Unit::multiplier ? engine_.datapath.multipliers / degree : 1;
            if (!gated_ || unit == at_work) energy += units_[index]->charge(cycles.count() * copies);
        }
        const Time end = start + clock_.duration(cycles);
        record(name, cycles, {start, end}, energy, cause_);
        return end;
    }

    Engine engine_;
    Clock clock_;
    bool gated_;
    Timer timer_;
    Meter& sequencer_ = meter("sequencer");
    Meter& data_memory_ = meter("data_memory");
    std::vector<Meter*> units_;
    bool started_ = false;  ///< Since the last reset.
    bool ending_ = false;
    Time start_{};
    int64_t cause_ = 0;
};

std::vector<std::string> extensions(const Section& settings, const std::string& scheme) {
    std::vector<std::string> used{"interrupt line and memory windows"};
    if (scheme != "saber") used.push_back(scheme + " mode, with extrapolated cycles");
    if (settings.flag("clock_gating")) used.emplace_back("clock gating");
    return used;
}

const RegisterModel registration([] {
    return Model{
        .specification = Device::specify(Engine::specification()),
        .about = "The Saber instruction-set coprocessor (Sinha Roy and Basso, CHES 2020)",
        .create = [](const DeviceContext& context) { return std::make_unique<Coprocessor>(context); },
        .extensions = extensions,
        .published = published_toml,
        .measure = measure};
});

}  // namespace
}  // namespace pqvp::saber
