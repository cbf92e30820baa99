// The layers run in passes of three or four, each on eight or sixteen coefficients held in registers.
#include "crypto/ntt.h"

enum { MAX_RADIX = 16 };

ALWAYS_INLINE int32_t multiply_high(int32_t a, int32_t b) { return (int32_t)(((int64_t)a * b) >> 32); }

/// The product modulo q, of magnitude below (1 + |a| / 2^33) q.
ALWAYS_INLINE int32_t multiply(int32_t a, NttFactor factor, uint32_t q) {
    return (int32_t)((uint32_t)a * (uint32_t)factor.value - (uint32_t)multiply_high(a, factor.quotient) * q);
}

/// The residue of a value from -q / 2 to 3 q / 2 that is nearest to zero. For public values only.
static int32_t centre(int32_t value, int32_t q) { return value > q / 2 ? value - q : value; }

/// Needs no division: the quotient times q is value 2^32 less its own centred residue.
static NttFactor factor_of(const Ntt* ntt, int32_t value) {
    const int32_t q = (int32_t)ntt->q.value;
    const int32_t remainder = centre(multiply(value, ntt->two_to_32, q), q);
    return (NttFactor){centre(value, q), (int32_t)((uint32_t)-remainder * ntt->q_inverse)};
}

void ntt_init(Ntt* ntt, const Transform* transform) {
    const uint32_t q = transform->prime;
    const unsigned layers = transform->log_degree - transform->paired;
    ntt->transform = *transform;
    ntt->q = (Divisor)DIVISOR(q, 31 - __builtin_clz(q));
    ntt->q_inverse = q;  // Right in three bits, and each of Newton's steps doubles that.
    for (unsigned step = 0; step < 4; step++) ntt->q_inverse *= 2 - q * ntt->q_inverse;
    const int32_t two_to_32 = centre((int32_t)(-q % q), (int32_t)q);
    ntt->two_to_32 = (NttFactor){two_to_32, (int32_t)(two_to_32 * (INT64_C(1) << 32) / q)};
    ntt->one = ntt->roots[0] = factor_of(ntt, 1);
    ntt->inverse_gain = factor_of(ntt, -(int32_t)(q >> layers));  // 2^layers divides q - 1.

    NttFactor power = factor_of(ntt, (int32_t)transform->root);
    for (unsigned k = 1U << (layers - 1); k > 0; k /= 2) {
        ntt->roots[k] = power;
        power = factor_of(ntt, multiply(power.value, power, q));
    }
    for (unsigned first = 2; first < 1U << layers; first *= 2) {
        for (unsigned k = 1; k < first; k++)
            ntt->roots[first + k] = factor_of(ntt, multiply(ntt->roots[k].value, ntt->roots[first], q));
    }
}

/// Cooley-Tukey layers on coefficients that are `stride` apart, from entry `node` of the tree of roots down.
ALWAYS_INLINE void forward_butterflies(const Ntt* ntt, int32_t* coefficients, unsigned layers,
                                       unsigned stride, unsigned node) {
    const unsigned width = 1U << (layers - 1);
    const uint32_t q = ntt->q.value;
    int32_t x[MAX_RADIX];
#pragma GCC unroll 16
    for (unsigned i = 0; i < 2 * width; i++) x[i] = coefficients[i * stride];
#pragma GCC unroll 32
    for (unsigned step = 0; step < layers * width; step++) {
        const unsigned layer = step / width, half = width >> layer, group = step % width / half;
        const unsigned i = 2 * half * group + step % half;
        const int32_t product = multiply(x[i + half], ntt->roots[(node << layer) + group], q);
        x[i + half] = x[i] - product;
        x[i] += product;
    }
#pragma GCC unroll 16
    for (unsigned i = 0; i < 2 * width; i++) coefficients[i * stride] = x[i];
}

/// Gentleman-Sande layers, which undo those but for a factor of two each. The negated inverse of a root is
/// its mirror image in its layer of the tree, so `node` is mirrored too. The `last` pass takes those factors
/// out. Any other reduces the quarter of its outputs that are sums of more than two reduced terms.
ALWAYS_INLINE void inverse_butterflies(const Ntt* ntt, int32_t* coefficients, unsigned layers,
                                       unsigned stride, unsigned node, bool last) {
    const unsigned width = 1U << (layers - 1);
    const uint32_t q = ntt->q.value;
    int32_t x[MAX_RADIX];
#pragma GCC unroll 16
    for (unsigned i = 0; i < 2 * width; i++) x[i] = coefficients[i * stride];
#pragma GCC unroll 32
    for (unsigned step = 0; step < layers * width; step++) {
        const unsigned layer = layers - 1 - step / width, half = width >> layer, group = step % width / half;
        const unsigned i = 2 * half * group + step % half;
        const int32_t difference = x[i + half] - x[i];
        x[i] += x[i + half];
        x[i + half] = multiply(difference, ntt->roots[((node + 1) << layer) - 1 - group], q);
    }
    const NttFactor factor = last ? ntt->inverse_gain : ntt->one;
#pragma GCC unroll 16
    for (unsigned i = 0; i < 2 * width; i++)
        coefficients[i * stride] = last || i < width / 2 ? multiply(x[i], factor, q) : x[i];
}

ALWAYS_INLINE void pass(const Ntt* ntt, int32_t* poly, bool inverse, unsigned degree, unsigned layers,
                        unsigned stride) {
    const unsigned blocks = degree / stride >> layers;
    for (unsigned block = 0; block < blocks; block++, poly += stride << layers) {
#pragma GCC unroll 1
        for (int32_t* first = poly; first < poly + stride; first++) {
            if (inverse) {
                inverse_butterflies(ntt, first, layers, stride, 2 * blocks - 1 - block, blocks == 1);
            } else {
                forward_butterflies(ntt, first, layers, stride, blocks + block);
            }
        }
    }
}

/// Divides the layers into an outer pass, for n above 256 a middle one, and an inner one.
ALWAYS_INLINE void passes(const Ntt* ntt, int32_t* poly, bool inverse, unsigned degree, unsigned outer,
                          unsigned inner, unsigned inner_stride) {
    const unsigned outer_stride = degree >> outer;
    pass(ntt, poly, inverse, degree, inverse ? inner : outer, inverse ? inner_stride : outer_stride);
    if (degree > 256) pass(ntt, poly, inverse, degree, 3, 8);
    pass(ntt, poly, inverse, degree, inverse ? outer : inner, inverse ? outer_stride : inner_stride);
}

ALWAYS_INLINE void transform(const Ntt* ntt, int32_t* poly, bool inverse) {
    if (ntt->transform.paired) {
        passes(ntt, poly, inverse, 256, 4, 3, 2);
    } else if (ntt->transform.log_degree == 8) {
        passes(ntt, poly, inverse, 256, 4, 4, 1);
    } else if (ntt->transform.log_degree == 9) {
        passes(ntt, poly, inverse, 512, 3, 3, 1);
    } else {
        passes(ntt, poly, inverse, 1024, 4, 3, 1);
    }
}

void ntt_forward(const Ntt* ntt, int32_t* poly) { transform(ntt, poly, false); }

void ntt_inverse(const Ntt* ntt, int32_t* poly) { transform(ntt, poly, true); }

/// Montgomery's reduction of each 64-bit sum, and then a multiplication that undoes its factor.
ALWAYS_INLINE void multiply_entries(const Ntt* ntt, int32_t* out, const int32_t* a, const int32_t* b,
                                    unsigned rank) {
    const size_t degree = 1U << ntt->transform.log_degree;
    const uint32_t q = ntt->q.value, q_inverse = ntt->q_inverse;
    const NttFactor two_to_32 = ntt->two_to_32;
    for (const int32_t* end = out + degree; out < end; out += 4, a += 4, b += 4) {
#pragma GCC unroll 4
        for (unsigned i = 0; i < 4; i++) {
            int64_t sum = 0;
#pragma GCC unroll 4
            for (unsigned j = 0; j < rank; j++) sum += (int64_t)a[j * degree + i] * b[j * degree + i];
            const int32_t multiple = multiply_high((int32_t)((uint32_t)sum * q_inverse), (int32_t)q);
            out[i] = multiply((int32_t)(sum >> 32) - multiple, two_to_32, q);
        }
    }
}

/// Algorithms 11 and 12 of FIPS 203. The sums stay below 8 times 2^12 times 2^15.
ALWAYS_INLINE void multiply_pairs(const Ntt* ntt, int32_t* out, const int32_t* a, const int32_t* b,
                                  unsigned rank) {
    enum { DEGREE = 256 };
    const uint32_t q = ntt->q.value;
    const NttFactor one = ntt->one;
    for (const NttFactor* root = &ntt->roots[DEGREE / 4]; root < &ntt->roots[DEGREE / 2]; root++) {
#pragma GCC unroll 2
        for (unsigned pair = 0; pair < 2; pair++, out += 2, a += 2, b += 2) {
            int32_t low = 0, middle = 0, high = 0;
#pragma GCC unroll 4
            for (unsigned j = 0; j < rank * DEGREE; j += DEGREE) {
                low += a[j] * b[j];
                middle += a[j] * b[j + 1] + a[j + 1] * b[j];
                high += a[j + 1] * b[j + 1];
            }
            high = multiply(high, *root, q);
            out[0] = multiply(pair == 0 ? low + high : low - high, one, q);
            out[1] = multiply(middle, one, q);
        }
    }
}

ALWAYS_INLINE void inner_product(const Ntt* ntt, int32_t* out, const int32_t* a, const int32_t* b,
                                 unsigned rank) {
    if (ntt->transform.paired) {
        multiply_pairs(ntt, out, a, b, rank);
    } else {
        multiply_entries(ntt, out, a, b, rank);
    }
}

void ntt_inner_product(const Ntt* ntt, int32_t* out, const int32_t* a, const int32_t* b, unsigned rank) {
    switch (rank) {
        case 1: inner_product(ntt, out, a, b, 1); break;
        case 2: inner_product(ntt, out, a, b, 2); break;
        case 3: inner_product(ntt, out, a, b, 3); break;
        default: inner_product(ntt, out, a, b, 4); break;
    }
}

void ntt_reduce(const Ntt* ntt, int32_t* poly, int32_t least) {
    const Divisor q = ntt->q;
    const uint32_t offset = divide(1U << 30, q) * q.value - (uint32_t)least;
    const uint32_t multiple = offset + (uint32_t)least;
    for (const int32_t* end = poly + (1U << ntt->transform.log_degree); poly < end; poly += 8) {
#pragma GCC unroll 8
        for (unsigned i = 0; i < 8; i++)
            poly[i] =
                (int32_t)((uint32_t)poly[i] + multiple - divide((uint32_t)poly[i] + offset, q) * q.value);
    }
}
