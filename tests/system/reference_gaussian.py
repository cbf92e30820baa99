"""The reference for Gaussian samples: the walk of docs/leia.md, a bit at a time, and the core's table."""

import struct
from functools import cache

import mpmath
import numpy as np
from Crypto.Cipher import ChaCha20


def keystream(key, draw, part, length):
    return ChaCha20.new(key=key, nonce=struct.pack("<3I", draw, part, 0)).encrypt(bytes(length))


@cache
def probabilities(sigma, bits):
    with mpmath.workprec(bits + 64):
        weights = [mpmath.npdf(k, 0, sigma) * (2 if k else 1) for k in range(int(16 * sigma))]
        total = mpmath.fsum(weights)
        return [int(weight / total * 2**bits) for weight in weights]


@cache
def leaves(sigma, bits):
    """The magnitudes at each level of the Knuth-Yao tree."""
    table = probabilities(sigma, bits)
    return [[k for k, p in enumerate(table) if p >> (bits - level) & 1] for level in range(1, bits + 1)]


def walk(levels, random_bits):
    node = 0
    for level, bit in zip(levels, random_bits[1:], strict=False):
        node = 2 * node + int(bit)
        if node < len(level):
            return -level[node] if random_bits[0] == "1" else level[node]
        node -= len(level)
    return 0


def gaussian_samples(sigma, bits, key, draw):
    parts = [np.frombuffer(keystream(key, draw, part, 1024), "<u4") for part in range(bits // 32 + 1)]
    strings = ("".join(f"{word:032b}" for word in words) for words in zip(*parts, strict=True))
    return np.array([walk(leaves(sigma, bits), string) for string in strings])


def table_samples(sigma, bits, key, draw):
    words = np.frombuffer(keystream(key, draw, 0, 1024), "<i4")
    bounds = np.cumsum(np.trim_zeros(probabilities(sigma, bits)))[:-1]
    return np.searchsorted(bounds, words & 2**31 - 1, side="right") * np.where(words < 0, -1, 1)
