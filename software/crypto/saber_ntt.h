// Saber's polynomial products in Z[x] / (x^256 + 1), by a number-theoretic transform.
#pragma once

#include "crypto/poly.h"

/// Transforms a public polynomial, whose coefficients are from 0 to 8191.
void saber_ntt(Poly* poly);

/// Transforms a secret polynomial.
void saber_ntt_secret(Poly* poly);

/// The sum of a[i] secret[i] over `rank` (2 to 4) transformed pairs, as ordinary coefficients. They are exact
/// while `rank` times the secret's largest magnitude is at most 12, as it is at all three levels.
void saber_inner_product(Poly* out, const Poly* a, const Poly* secret, unsigned rank);
