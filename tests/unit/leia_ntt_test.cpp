// LEIA's NTT core against plain 64-bit arithmetic, schoolbook products and FIPS 203.
#include "tests/unit/leia_rig.h"

namespace pqvp::leia {
namespace {

constexpr uint32_t saber_prime = 88 * 88 * 88 * 88 + 1;
constexpr uint32_t wide_prime = 4'294'955'009;  // 2^32 - 3 * 2^12 + 1

uint32_t power(uint64_t base, uint32_t exponent, uint32_t q) {
    uint64_t result = 1;
    for (; exponent != 0; exponent /= 2, base = base * base % q)
        result = exponent % 2 ? result * base % q : result;
    return result;
}

Ring ring_of(uint32_t q, uint32_t log2_degree, bool paired = false) {
    const uint32_t half_order = 1U << (log2_degree - paired);
    for (uint32_t base = 2;; ++base) {
        const uint32_t root = power(base, (q - 1) / 2 / half_order, q);
        if (power(root, half_order, q) == q - 1) return {q, log2_degree, root, paired};
    }
}

Words reduced(Words words, uint32_t q) {
    for (uint32_t& word : words) word %= q;
    return words;
}

Words schoolbook(const Words& a, const Words& b, uint32_t q) {
    const size_t n = a.size();
    const uint32_t *left = a.data(), *right = b.data();
    Words product(n);
    for (size_t k = 0; k < n; ++k) {
        uint64_t sum = 0;
        for (size_t i = 0; i < n; ++i) {
            const uint64_t term = uint64_t{left[i]} * right[(n + k - i) & (n - 1)] % q;
            sum += i <= k ? term : q - term;
        }
        product[k] = sum % q;
    }
    return product;
}

struct LeiaNttTest : testing::Test, Rig {
    /// In place in data memory, at any N.
    void transform(Word which, uint32_t address) {
        run(ring.degree() > 256 ? Program{which.at(address)}
                                : Program{load(0, address), which, store(0, address)});
    }
    void expect_a_schoolbook_product() {
        SCOPED_TRACE(testing::Message() << "q " << ring.modulus << ", N " << ring.degree());
        const uint32_t n = ring.degree();
        const Words a = random_words(n, n), b = random_words(n, n + 1);
        put(0, a);
        put(n, b);
        transform(ntt, 0);
        transform(ntt, n);
        for (uint32_t i = 0; i < n; i += 256)
            run({load(0, i), load(1, n + i), Word::of(Opcode::mult, 1, 0, 1), store(1, i)});
        transform(intt, 0);
        EXPECT_EQ(get(0, n), schoolbook(a, b, ring.modulus));
    }

    Ring& ring = configuration.ring;
};

TEST_F(LeiaNttTest, ProductsMatchSchoolbookAtEveryDegreeForSmallAnd32BitPrimes) {
    for (const uint32_t q : {12289U, saber_prime, wide_prime}) {
        for (uint32_t log2_degree = 6; log2_degree <= 11; ++log2_degree) {
            ring = ring_of(q, log2_degree);
            expect_a_schoolbook_product();
        }
    }
}

TEST_F(LeiaNttTest, PairedProductsMatchSchoolbook) {
    for (const uint32_t q : {3329U, wide_prime}) {
        for (uint32_t log2_degree = 6; log2_degree <= 8; ++log2_degree) {
            ring = ring_of(q, log2_degree, true);
            expect_a_schoolbook_product();
        }
    }
}

TEST_F(LeiaNttTest, AModulusNeedNotBePrimeIfItHasTheRoot) {
    ring = {.modulus = 0xFFFF'FFFF / 3 / 5 / 17, .log2_degree = 6};  // 257 * 65537
    for (uint32_t x = power(3, 512, 65537); ring.root == 0; x += 65537) {
        if (power(x, 64, ring.modulus) == ring.modulus - 1) ring.root = x;
    }
    expect_a_schoolbook_product();
}

TEST_F(LeiaNttTest, EntryIIsThePolynomialAtAnOddPowerOfTheRootInBitReversedOrder) {
    for (uint32_t log2_degree = 6; log2_degree <= 11; ++log2_degree) {
        // Two roots in turn, so that a stale table of twiddles would show.
        for (const uint32_t odd : {1, 3}) {
            ring = ring_of(wide_prime, log2_degree);
            ring.root = power(ring.root, odd, wide_prime);
            const Words a = random_words(ring.degree(), 1);
            put(0, a);
            transform(ntt, 0);
            for (uint32_t i = 0; i < ring.degree(); i += 37) {
                uint32_t reversed = 0;
                for (uint32_t bit = 0; bit < log2_degree; ++bit) reversed = 2 * reversed + (i >> bit & 1);
                const uint64_t point = power(ring.root, 2 * reversed + 1, wide_prime);
                uint64_t value = 0;
                for (size_t k = a.size(); k-- > 0;) value = (value * point + a[k]) % wide_prime;
                ASSERT_EQ(memories.data[i], value) << ring.degree() << " " << i;
            }
        }
    }
}

TEST_F(LeiaNttTest, ThePairedTransformIsThatOfFips203) {
    ring = {.modulus = 3329, .root = 17, .paired = true};
    // Modulo X^2 - gamma, X^2 + 5 X is gamma + 5 X; the gammas are those of Appendix A.
    put(0, {0, 5, 1});
    transform(ntt, 0);
    EXPECT_EQ(get(0, 12), (Words{17, 5, 3329 - 17, 5, 2761, 5, 3329 - 2761, 5, 583, 5, 3329 - 583, 5}));
    EXPECT_EQ(get(252, 4), (Words{2154, 5, 3329 - 2154, 5}));
}

TEST_F(LeiaNttTest, WordArithmeticIsExactForAnyModulusAndAnyWords) {
    for (const uint32_t q : {2U, 3U, 8192U, 3329U, 0x7FFF'FFFFU, 0x8000'0000U, 0x8000'0001U, ~1U, ~0U}) {
        ring.modulus = q;
        Words a = random_words(256, q), b = random_words(256, ~q);
        const Words edges{0, 1, q / 2, q / 2 + 1, q - 1, q, -q, 0x8000'0000, ~0U};
        for (size_t i = 0; i < 81; ++i) std::tie(a[i], b[i]) = std::pair(edges[i / 9], edges[i % 9]);
        put(0, a);
        put(256, b);
        const auto both = [&](Opcode opcode) {
            run({load(0, 0), centred(load(1, 256)), Word::of(opcode, 0, 0, 1), store(0, 512),
                 centred(store(0, 768))});
        };
        for (const Opcode opcode : {Opcode::add, Opcode::sub, Opcode::mult}) {
            if (opcode == Opcode::mult && q % 2 == 0) continue;
            both(opcode);
            for (size_t i = 0; i < 256; ++i) {
                const int64_t x = a[i], y = static_cast<int32_t>(b[i]), modulus = q;
                const int64_t exact = opcode == Opcode::add ? x + y : opcode == Opcode::sub ? x - y : x * y;
                const int64_t residue = (exact % modulus + modulus) % modulus;
                ASSERT_EQ(memories.data[512 + i], residue) << q << " " << i;
                ASSERT_EQ(static_cast<int32_t>(memories.data[768 + i]),
                          2 * residue > q ? residue - q : residue);
            }
        }
    }
}

TEST_F(LeiaNttTest, AShortVectorTouchesOnlyItsOwnWordsOfEitherMemory) {
    ring = ring_of(12289, 6);
    const Words words = random_words(256, 2);
    put(0, words);
    run({load(1, 0), in_message(store(1, 5)), in_message(load(0, 5)), store(0, 128)});
    Words expected = words;
    std::ranges::copy(reduced(get(0, 64), 12289), &expected[128]);
    EXPECT_EQ(get(0, 256), expected);
    EXPECT_EQ(memories.message[68], words[63] % 12289);
    EXPECT_EQ(memories.message[69], 0);
}

TEST_F(LeiaNttTest, ATransformInMemoryZeroesBothRegisters) {
    ring = ring_of(12289, 9);
    put(0, random_words(512, 3));
    run({load(0, 0), load(1, 0), ntt.at(1000), store(0, 0), store(1, 256)});
    EXPECT_EQ(get(0, 512), Words(512));
}

TEST_F(LeiaNttTest, CyclesFollowTheManualAtSizesThatThePaperLeavesOut) {
    for (const auto& [log2_degree, forward, inverse, transfer] : std::vector<std::array<uint32_t, 4>>{
             {6, 120, 160, 4}, {7, 140, 180, 8}, {10, 1328, 1488, 16}, {11, 3344, 3664, 16}}) {
        ring = ring_of(12289, log2_degree);
        EXPECT_EQ(run({ntt}), forward);
        EXPECT_EQ(run({intt}), inverse);
        EXPECT_EQ(run({load(0, 0)}), transfer);
        EXPECT_EQ(run({Word::of(Opcode::mult)}), 20);
    }
    ring = ring_of(3329, 8, true);
    EXPECT_EQ(run({ntt}), 140);
    EXPECT_EQ(run({intt}), 180);
    EXPECT_EQ(run({Word::of(Opcode::mult)}), 80);
}

}  // namespace
}  // namespace pqvp::leia
