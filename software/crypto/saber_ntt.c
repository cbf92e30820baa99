// Saber's moduli have no roots of unity, so products are computed exactly, modulo a prime that is more than
// twice any coefficient of the result (Chung et al., "NTT multiplication for NTT-unfriendly rings", TCHES
// 2021). The eight layers run as two passes of four, each on sixteen coefficients held in registers.
#include "crypto/saber_ntt.h"

#include "runtime/memory.h"

enum {
    Q = 88 * 88 * 88 * 88 + 1,  // An int32_t holds 35.8 Q.
    SQRT_MINUS_ONE = 88 * 88,
    Q_INVERSE = 1567420417,  // Modulo 2^32.
    RADIX = 16,
};

/// A constant of at most Q / 2, with round(value 2^32 / Q) for Shoup's multiplication.
typedef struct {
    int32_t value, quotient;
} Factor;

#define F(value) {(value), (int32_t)(((value) * (INT64_C(1) << 32) + ((value) < 0 ? -Q : Q) / 2) / Q)}

/// Entry k is 58585972, a root of unity of order 512, to the power of k with its eight bits reversed.
static const Factor roots[POLY_DEGREE] = {
    F(1),         F(7744),      F(88),        F(681472),    F(-9280130),  F(-21821394), F(22922078),
    F(-1257488),  F(21270982),  F(-13833531), F(12790769),  F(-17959988), F(-11081887), F(-1725481),
    F(-15693464), F(28066283),  F(25168943),  F(7299342),   F(-4005885),  F(-17322811), F(28821583),
    F(-12277962), F(17578750),  F(-1008990),  F(-13081869), F(-17445543), F(-11783269), F(24000178),
    F(13803225),  F(26459466),  F(15293060),  F(-10378935), F(2317636),   F(16881621),  F(24043357),
    F(-13655777), F(-8866704),  F(1364089),   F(-665971),   F(100758),    F(15960943),  F(4326835),
    F(25263633),  F(20944258),  F(-26952772), F(-28277608), F(26937544),  F(-29678487), F(19769311),
    F(-8683577),  F(582795),    F(15449205),  F(29976820),  F(-1583647),  F(-699468),   F(-19421862),
    F(28157554),  F(2861644),   F(19113735),  F(11946524),  F(-18275624), F(1675064),   F(10922587),
    F(27466558),  F(24488185),  F(12828646),  F(-3943052),  F(-10500355), F(715321),    F(22248420),
    F(2978711),   F(-21133761), F(20066406),  F(13177697),  F(26727155),  F(20216133),  F(-10751492),
    F(-21836692), F(13381296),  F(-2603712),  F(18357995),  F(-23458947), F(-3673939),  F(-25423078),
    F(-1013826),  F(4940803),   F(-29247151), F(15003905),  F(-18487002), F(-16058669), F(-7678677),
    F(26106016),  F(-29091932), F(17629101),  F(18600075),  F(-7847074),  F(9070156),   F(14960237),
    F(18569747),  F(-2828958),  F(-4149209),  F(12197336),  F(-5313170),  F(-6086098),  F(9114568),
    F(-930457),   F(22478003),  F(-21910679), F(17345032),  F(-11835072), F(27124391),  F(-22004207),
    F(22958597),  F(-18302037), F(-18607722), F(8598243),   F(-13206139), F(-20279831), F(-22719029),
    F(14460982),  F(-6114567),  F(24727382),  F(1643937),   F(17106284),  F(21140329),  F(-6128234),
    F(1293305),   F(441241),    F(-1383565),  F(20219763),  F(-1814646),  F(-19746966), F(5283139),
    F(13404182),  F(-14840064), F(-19822724), F(24193772),  F(11736780),  F(-29851396), F(13354511),
    F(-20476709), F(-12178668), F(-2864282),  F(7728882),   F(2245217),   F(-4205282),  F(17670485),
    F(-10247594), F(-29733393), F(27626688),  F(22121044),  F(-27602473), F(-29757133), F(23692739),
    F(20031924),  F(-13972763), F(-122253),   F(12785360),  F(-10758264), F(-14309523), F(-28908950),
    F(-4627179),  F(-25267046), F(12595007),  F(-7016645),  F(-4498358),  F(-17769390), F(23931255),
    F(294474),    F(1564250),   F(25913712),  F(17714926),  F(-5170067),  F(22651868),  F(24790400),
    F(14369663),  F(-20948015), F(-3830575),  F(15630327),  F(22726622),  F(-7143637),  F(-28411814),
    F(-28944686), F(18480922),  F(24212689),  F(-21678583), F(-28186700), F(11309880),  F(18108417),
    F(22803742),  F(-25636803), F(27734575),  F(-6360635),  F(-21767563), F(-20010047), F(3479640),
    F(-15830254), F(-11753348), F(-13763001), F(-14812495), F(19984445),  F(-21832917), F(19514587),
    F(-2271512),  F(4345667),   F(9934991),   F(22601474),  F(-25263847), F(18348805),  F(25312767),
    F(-4482659),  F(8650627),   F(6699260),   F(5419935),   F(-10160490), F(-2802016),  F(1879038),
    F(-21327219), F(-14553267), F(-17739625), F(-14824228), F(-17127814), F(14797750),  F(-8009207),
    F(14956943),  F(25390645),  F(-3118830),  F(15503891),  F(-3518314),  F(-19653818), F(-9763947),
    F(9580589),   F(-23125949), F(-18311574), F(3880746),   F(7758987),   F(-29547327), F(29252904),
    F(-21474685), F(-4434539),  F(13069392),  F(-19206808), F(10685293),  F(-11052068), F(-26797162),
    F(-22624508), F(-19338313), F(-11961983), F(-1693235),  F(20916763),  F(-29065606), F(-18380503),
    F(-17042338), F(17085465),  F(-487319),   F(4282495),
};

/// 2^32 / 256: undoes the Montgomery reduction of the inner product and the gain of the inverse transform.
static const Factor secret_scale = F(1 << 24);

ALWAYS_INLINE int32_t multiply_high(int32_t a, int32_t b) { return (int32_t)(((int64_t)a * b) >> 32); }

/// The product modulo Q, of magnitude below (1 + |a| / 2^33) Q.
ALWAYS_INLINE int32_t multiply(int32_t a, Factor factor) {
    return (int32_t)((uint32_t)a * (uint32_t)factor.value - (uint32_t)multiply_high(a, factor.quotient) * Q);
}

/// The residue nearest to zero, or either of two that are within 0.001 Q of a tie.
ALWAYS_INLINE int32_t reduce(int32_t a) {
    return a - ((multiply_high(a, (int32_t)((INT64_C(1) << 56) / Q)) + (1 << 23)) >> 24) * Q;
}

/// Four Cooley-Tukey layers, from entry `node` of the tree of roots down. Each adds at most 1.07 Q.
ALWAYS_INLINE void forward_pass(int32_t* coefficients, unsigned stride, unsigned node) {
    int32_t x[RADIX];
#pragma GCC unroll 16
    for (unsigned i = 0; i < RADIX; i++) x[i] = coefficients[i * stride];
#pragma GCC unroll 32
    for (unsigned step = 0; step < 4 * RADIX / 2; step++) {
        const unsigned layer = step / 8, half = 8 >> layer, group = step % 8 / half;
        const unsigned i = 2 * half * group + step % half;
        // The very first layer has inputs of 13 bits and a small root, so it needs no reduction.
        const int32_t product = stride > 1 && layer == 0
                                    ? x[i + half] * SQRT_MINUS_ONE
                                    : multiply(x[i + half], roots[(node << layer) + group]);
        x[i + half] = x[i] - product;
        x[i] += product;
    }
#pragma GCC unroll 16
    for (unsigned i = 0; i < RADIX; i++) coefficients[i * stride] = x[i];
}

/// Four Gentleman-Sande layers, which undo a forward pass but for a factor of 16. The negated inverse of a
/// root is its mirror image in its layer of the tree, so `node` is mirrored too. Reduces the first `reduced`
/// outputs.
ALWAYS_INLINE void inverse_pass(int32_t* coefficients, unsigned stride, unsigned node, unsigned reduced) {
    int32_t x[RADIX];
#pragma GCC unroll 16
    for (unsigned i = 0; i < RADIX; i++) x[i] = coefficients[i * stride];
#pragma GCC unroll 32
    for (unsigned step = 0; step < 4 * RADIX / 2; step++) {
        const unsigned layer = 3 - step / 8, half = 8 >> layer, group = step % 8 / half;
        const unsigned i = 2 * half * group + step % half;
        const int32_t difference = x[i + half] - x[i];
        x[i] += x[i + half];
        x[i + half] = multiply(difference, roots[((node + 1) << layer) - 1 - group]);
    }
#pragma GCC unroll 16
    for (unsigned i = 0; i < RADIX; i++) coefficients[i * stride] = i < reduced ? reduce(x[i]) : x[i];
}

void saber_ntt(Poly* poly) {
    for (unsigned i = 0; i < RADIX; i++) forward_pass(&poly->at[i], RADIX, 1);
    for (unsigned i = 0; i < RADIX; i++) forward_pass(&poly->at[RADIX * i], 1, RADIX + i);
}

void saber_ntt_secret(Poly* poly) {
    saber_ntt(poly);
#pragma GCC unroll 8
    for (unsigned i = 0; i < POLY_DEGREE; i++) poly->at[i] = multiply(poly->at[i], secret_scale);
}

/// Four terms of 8.6 Q by 1.07 Q, divided by 2^32, and Q / 2 from Montgomery's reduction: at most 1.02 Q.
ALWAYS_INLINE void multiply_pointwise(Poly* out, const Poly* a, const Poly* secret, unsigned rank) {
#pragma GCC unroll 2
    for (unsigned i = 0; i < POLY_DEGREE; i++) {
        int64_t sum = 0;
#pragma GCC unroll 4
        for (unsigned j = 0; j < rank; j++) sum += (int64_t)a[j].at[i] * secret[j].at[i];
        out->at[i] = (int32_t)(sum >> 32) - multiply_high((int32_t)((uint32_t)sum * (uint32_t)Q_INVERSE), Q);
    }
}

void saber_inner_product(Poly* out, const Poly* a, const Poly* secret, unsigned rank) {
    switch (rank) {
        case 2: multiply_pointwise(out, a, secret, 2); break;
        case 3: multiply_pointwise(out, a, secret, 3); break;
        default: multiply_pointwise(out, a, secret, 4); break;
    }
    // Outputs 4 to 15 of the first pass stay below 2.12 Q unreduced, and the second pass sums 16 of them.
    for (unsigned i = 0; i < RADIX; i++) inverse_pass(&out->at[RADIX * i], 1, 2 * RADIX - 1 - i, 4);
    for (unsigned i = 0; i < RADIX; i++) inverse_pass(&out->at[i], RADIX, 1, RADIX);
}
