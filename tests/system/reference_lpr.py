"""The tests' reference for NewHope, and for ring-LWE as docs/schemes.md specifies it. A transform here is a
matrix product, straight from its definition."""

import math
from functools import cache
from hashlib import shake_128, shake_256

import numpy as np

from reference_gaussian import gaussian_samples, table_samples
from reference_saber import pack


def x(data, length=32):
    return shake_256(data).digest(length)


def unpack(data, width):
    bits = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")
    return bits.reshape(-1, width).astype(np.int64) @ (1 << np.arange(width))


def bit_reversal(n):
    return np.array([int(f"{i:0{n.bit_length() - 1}b}"[::-1], 2) for i in range(n)])


@cache
def matrices(n, q, root, natural_order):
    """Evaluation at the odd powers of the root, and its inverse."""
    powers = np.array([pow(root, e, q) for e in range(2 * n)])
    exponents = np.outer(2 * (np.arange(n) if natural_order else bit_reversal(n)) + 1, np.arange(n))
    return powers[exponents % (2 * n)], powers[-exponents.T % (2 * n)] * pow(n, -1, q) % q


class Cpa:
    """Subclasses give n, q, q_bits, message_bytes, the matrices, `noise`, `pack_v` and `unpack_v`."""

    def uniform(self, seed):
        limit = 2**16 // self.q * self.q
        groups = (unpack(shake_128(seed + bytes([c])).digest(504), 16) for c in range(self.n // 64))
        return np.concatenate([words[words < limit][:64] for words in groups])

    def masked(self, seed, noise_seed):
        """The transforms of the secret, and of a s + e."""
        secret, error = (self.forward @ self.noise(noise_seed, i) % self.q for i in range(2))
        return secret, (self.uniform(seed) * secret + error) % self.q

    def keygen(self, coins):
        seeds = x(b"\1" + coins[:32], 64)
        secret, b = self.masked(seeds[:32], seeds[32:])
        return pack(b, self.q_bits) + seeds[:32], pack(secret, self.q_bits)

    def encrypt(self, pk, message, seed):
        y, u = self.masked(pk[-32:], seed)
        v = self.inverse @ (unpack(pk[:-32], self.q_bits) * y % self.q) + self.noise(seed, 2)
        v += self.q // 2 * np.resize(unpack(message, 1), self.n)
        return pack(u, self.q_bits) + self.pack_v(v % self.q)

    def decrypt(self, sk, ct):
        size = self.n * self.q_bits // 8
        product = unpack(sk[:size], self.q_bits) * unpack(ct[:size], self.q_bits) % self.q
        w = (self.inverse @ product - self.unpack_v(ct[size:])) % self.q
        return pack(abs(w - self.q // 2).reshape(-1, 8 * self.message_bytes).sum(axis=0) < self.threshold, 1)

    def encaps(self, pk, coins):
        seeds = x(b"\2" + coins, 64)
        message = seeds[: self.message_bytes]
        return self.encrypt(pk, message, seeds[32:]), x(message)

    def decaps(self, sk, ct):
        return x(self.decrypt(sk, ct))


class NewHopeCpa(Cpa):
    q, q_bits, message_bytes = 12289, 14, 32

    def __init__(self, n):
        self.n = n
        root, self.threshold = {512: (10968, 6144), 1024: (7, 12289)}[n]
        self.evaluate, self.inverse = matrices(n, self.q, root, natural_order=True)
        self.forward = self.evaluate[:, bit_reversal(n)]

    def noise(self, seed, number):
        stream = b"".join(x(seed + bytes([number, c]), 128) for c in range(self.n // 64))
        return unpack(stream, 1).reshape(-1, 2, 8).sum(axis=2) @ [1, -1]

    def pack_v(self, v):
        return pack((8 * v + self.q // 2) // self.q, 3)

    def unpack_v(self, data):
        return (self.q * unpack(data, 3) + 4) // 8


class NewHopeCca:
    def __init__(self, n):
        self.cpa = NewHopeCpa(n)

    def keygen(self, coins):
        pk, secret = self.cpa.keygen(coins)
        return pk, secret + pk + x(pk) + coins[32:]

    def encrypt(self, pk, message):
        """The ciphertext and the pre-key."""
        g = x(b"\x08" + message + x(pk), 96)
        return self.cpa.encrypt(pk, message, g[32:64]) + g[64:], g[:32]

    def encaps(self, pk, coins):
        ct, key = self.encrypt(pk, x(b"\4" + coins))
        return ct, x(key + x(ct))

    def decaps(self, sk, ct):
        expected, key = self.encrypt(sk[self.cpa.n * 14 // 8 : -64], self.cpa.decrypt(sk, ct[:-32]))
        return x((key if expected == ct else sk[-32:]) + x(ct))


class RingLwe(Cpa):
    n, q, q_bits, message_bytes, threshold = 256, 7681, 13, 16, 3840
    sigma = 11.32 / math.sqrt(2 * math.pi)

    def __init__(self, on_leia):
        self.on_leia = on_leia
        self.evaluate, self.inverse = matrices(self.n, self.q, 62, natural_order=False)
        self.forward = self.evaluate

    def noise(self, seed, number):
        return (gaussian_samples if self.on_leia else table_samples)(self.sigma, 31, seed, number)

    def pack_v(self, v):
        return pack(v, 13)

    def unpack_v(self, data):
        return unpack(data, 13)
