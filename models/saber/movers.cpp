// The units that only move or compare words, one each cycle: CopyWords, Verify and CMOV.
#include "models/saber/datapath.h"

namespace pqvp::saber {
namespace {

/// Their counters have 9 bits.
constexpr uint32_t counter_range = 512;

Cycles copy_words(Datapath& datapath, uint32_t from, uint32_t to, uint32_t words) {
    datapath.memory.write(to, datapath.memory.read(from, words * 8));
    return datapath.timing.copy_start + Cycles(words);
}

uint32_t verify_length(const Datapath& datapath) { return datapath.lengths.field(0, 10); }

}  // namespace

Cycles copy(Datapath& datapath, Word word) {
    return copy_words(datapath, word.a(), word.d(), word.b() % counter_range);
}

Cycles cmov(Datapath& datapath, Word word) {
    return copy_words(datapath, datapath.equal ? word.b() : word.a(), word.d(), 4);
}

bool can_verify(const Datapath& datapath) { return verify_length(datapath) < counter_range; }

Cycles verify(Datapath& datapath, Word word) {
    // For a length of 0 the counter goes all the way round.
    const uint32_t words = verify_length(datapath) ? verify_length(datapath) : counter_range;
    datapath.equal = datapath.memory.read(word.a(), words * 8) == datapath.memory.read(word.b(), words * 8);
    return datapath.timing.verify_start + Cycles(2 * words);
}

}  // namespace pqvp::saber
