#include "models/leia/controller.h"

#include <fmt/core.h>

#include <utility>

#include "models/leia/binomial_sampler.h"
#include "models/leia/costs.toml.h"
#include "vp/core/clock.h"

namespace pqvp::leia {
namespace {

/// Returns false, for a check to pass on.
template <class... Values>
bool fail(Step& step, Fault fault, fmt::format_string<Values...> cause, Values&&... values) {
    step.fault = fault;
    step.cause = fmt::format(cause, std::forward<Values>(values)...);
    return false;
}

std::string advice_on_roots(const Ring& ring) {
    if (!arithmetic::may_have_root(ring.modulus, ring.layers()))
        return fmt::format("; no number's is, since {} does not divide q - 1", 2U << ring.layers());
    const auto root = arithmetic::find_root(arithmetic::Montgomery(ring.modulus), ring.layers());
    return root ? fmt::format("; {} would do", *root) : "";
}

}  // namespace

Specification Controller::specification() {
    return {"leia",
            {Clock::parameter("300 MHz"),
             Parameter::quantity("samplers", Dimension::count, "4", "1", "4",
                                 "Sampling modules that are enabled."),
             Parameter::flag("level_skipping", true,
                             "Walks start below the empty levels at the top of the tree.")},
            {costs_toml}};
}

Controller::Controller(const Section& settings, uint32_t pes)
    : ntt_core_(settings, pes),
      gaussian_core_(settings),
      sha256_(settings, sha256),
      sha512_(settings, sha512) {}

void Controller::start(const Configuration& configuration) {
    configuration_ = configuration;
    ntt_core_.configure(ring());
    next_slot_ = 0;
    tree_loaded_ = false;
}

Step Controller::step() {
    Step step{.slot = next_slot_};
    if (next_slot_ == memories.program.size()) {
        fail(step, Fault::no_end, "the program has no END");
        return step;
    }
    step.word = memories.program[next_slot_++];
    switch (step.word.opcode()) {
        case Opcode::end: break;
        case Opcode::reg_rd:
        case Opcode::reg_st: transfer(step); break;
        case Opcode::add:
        case Opcode::sub: add_or_subtract(step); break;
        case Opcode::mult: multiply(step); break;
        case Opcode::ntt:
        case Opcode::intt: transform(step); break;
        case Opcode::dgread: sample(step); break;
        case Opcode::sha256:
        case Opcode::sha512: hash(step); break;
        default:
            fail(step, Fault::unassigned_opcode, "opcode {} is not assigned",
                 static_cast<uint32_t>(step.word.opcode()));
    }
    return step;
}

std::vector<Step> Controller::run(const Configuration& configuration, const std::vector<Word>& program) {
    memories.program = {};
    std::copy_n(program.begin(), std::min(program.size(), memories.program.size()), memories.program.begin());
    start(configuration);
    std::vector<Step> steps{step()};
    while (!steps.back().is_last()) steps.push_back(step());
    return steps;
}

void Controller::transfer(Step& step) {
    const Word word = step.word;
    if (!check_ring(step) || !check_operand(step, word.message(), word.address(), ring().vector_length()))
        return;
    const auto words = memory(word.message()).subspan(word.address(), ring().vector_length());
    if (word.opcode() == Opcode::reg_rd) {
        step.instruction = {"REG_RD", Activity::vector_work, ntt_core_.load(word.d(), words, word.centred())};
    } else {
        step.instruction = {"REG_ST", Activity::vector_work,
                            ntt_core_.store(word.a(), words, word.centred())};
    }
}

void Controller::add_or_subtract(Step& step) {
    const Word word = step.word;
    if (!check_ring(step)) return;
    if (word.opcode() == Opcode::add) {
        step.instruction = {"ADD", Activity::vector_work, ntt_core_.add(word.d(), word.a(), word.b())};
    } else {
        step.instruction = {"SUB", Activity::vector_work, ntt_core_.subtract(word.d(), word.a(), word.b())};
    }
}

void Controller::multiply(Step& step) {
    const Word word = step.word;
    if (!check_multiplier(step) || (ring().paired && !check_root(step))) return;
    step.instruction = {"MULT", Activity::vector_work, ntt_core_.multiply(word.d(), word.a(), word.b())};
}

void Controller::transform(Step& step) {
    const Word word = step.word;
    const bool in_memory = ring().degree() > vector_words;
    if (!check_multiplier(step) || !check_root(step)) return;
    if (in_memory && !check_operand(step, false, word.address(), ring().degree())) return;
    const Direction direction = word.opcode() == Opcode::ntt ? Direction::forward : Direction::inverse;
    const Cycles cycles = in_memory ? ntt_core_.transform_memory(
                                          direction, memory(false).subspan(word.address(), ring().degree()))
                                    : ntt_core_.transform_register(direction, word.d());
    step.instruction = direction == Direction::forward ? Operation{"NTT", Activity::ntt, cycles}
                                                       : Operation{"INTT", Activity::vector_work, cycles};
}

void Controller::sample(Step& step) {
    const Word word = step.word;
    if (!check_ring(step)) return;
    std::array<uint32_t, vector_words> buffer;
    const auto samples = std::span(buffer).first(ring().vector_length());
    if (word.source() == Source::gaussian) {
        if (!check_tree(step)) return;
        step.sampling = {"Gaussian sampling", Activity::gaussian_sampling,
                         gaussian_core_.gaussian(configuration_.key, configuration_.draw++, samples)};
    } else {
        if (!check_binomial(step)) return;
        const uint32_t words = binomial_words(word.eta(), samples.size());
        step.sampling = {
            "binomial sampling", Activity::other_sampling,
            word.source() == Source::binomial
                ? gaussian_core_.binomial(word.eta(), configuration_.key, configuration_.draw++, samples)
                : gaussian_core_.binomial(word.eta(), memory(true).subspan(word.address(), words), samples)};
    }
    step.instruction = {"DGREAD", Activity::vector_work, ntt_core_.take_samples(word.d(), samples)};
}

void Controller::hash(Step& step) {
    HashCore& core = step.word.opcode() == Opcode::sha256 ? sha256_ : sha512_;
    const uint32_t bytes = configuration_.hash_bytes;
    const uint32_t digest_words = core.function().digest_words;
    if (!check_operand(step, true, step.word.address(), (uint64_t{bytes} + 3) / 4) ||
        !check_operand(step, true, configuration_.hash_output, digest_words)) {
        return;
    }
    step.instruction = {core.function().name, Activity::hashing,
                        core.hash(bytes_of(memories.message).subspan(4 * step.word.address(), bytes),
                                  memory(true).subspan(configuration_.hash_output, digest_words))};
}

bool Controller::check_ring(Step& step) const {
    if (ring().log2_degree < 6 || ring().log2_degree > 11)
        return fail(step, Fault::degree, "N is {}, outside 64 to 2048", ring().degree());
    if (ring().paired && ring().degree() > vector_words)
        return fail(step, Fault::degree, "N is {}, but paired mode stops at 256", ring().degree());
    return ring().modulus > 1 || fail(step, Fault::modulus, "the modulus is {}", ring().modulus);
}

bool Controller::check_multiplier(Step& step) const {
    if (!check_ring(step)) return false;
    return ring().modulus % 2 == 1 ||
           fail(step, Fault::modulus, "the modulus {} is even, and Montgomery multipliers need an odd one",
                ring().modulus);
}

bool Controller::check_root(Step& step) {
    return ntt_core_.twiddles() ||
           fail(step, Fault::no_root, "power {} of the root {} is not -1 modulo {}{}", 1U << ring().layers(),
                ring().root, ring().modulus, advice_on_roots(ring()));
}

bool Controller::check_tree(Step& step) {
    if (!std::exchange(tree_loaded_, true))
        step.cache_fill.cycles = gaussian_core_.load_tree(memories.tree, configuration_.tree_levels);
    const char* flaw = gaussian_core_.tree().flaw();
    return !flaw || fail(step, Fault::tree, "{}", flaw);
}

bool Controller::check_binomial(Step& step) const {
    const Word word = step.word;
    if (word.source() > Source::binomial_of_message)
        return fail(step, Fault::sampler, "DGREAD has no source {}", static_cast<uint32_t>(word.source()));
    if (word.eta() < 1 || word.eta() > max_eta)
        return fail(step, Fault::sampler, "eta is {}, outside 1 to {}", word.eta(), max_eta);
    return word.source() == Source::binomial ||
           check_operand(step, true, word.address(), binomial_words(word.eta(), ring().vector_length()));
}

bool Controller::check_operand(Step& step, bool in_message, uint32_t address, uint64_t words) const {
    const size_t size = in_message ? memories.message.size() : memories.data.size();
    return address + words <= size ||
           fail(step, Fault::address, "{} words from word {} run past the {} of {} memory", words, address,
                size, in_message ? "message" : "data");
}

}  // namespace pqvp::leia
