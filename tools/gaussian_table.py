"""Prints a discrete Gaussian's probabilities as the words of a firmware `Distribution`."""

import argparse
import decimal
import itertools
import math
import textwrap
from decimal import Decimal


def probabilities(sigma: Decimal, bits: int) -> list[int]:
    """Of each magnitude from 0, in units of 2^-bits and rounded down, for as long as that leaves any."""
    with decimal.localcontext(prec=bits // 3 + 20):
        reach = math.ceil(float(sigma) * math.sqrt(2 * (bits + 40) * math.log(2)))
        weights = [(2 if x else 1) * (-x * x / (2 * sigma * sigma)).exp() for x in range(reach + 1)]
        scale = 2**bits / sum(weights, Decimal())
        table = [int(weight * scale) for weight in weights]
    return list(itertools.dropwhile(lambda value: value == 0, reversed(table)))[::-1]


def words(value: int, bits: int) -> list[int]:
    count = math.ceil(bits / 32)
    return [value << (32 * count - bits) >> 32 * index & 0xFFFFFFFF for index in reversed(range(count))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sigma", type=float, help="the standard deviation, from 1 to 1500")
    parser.add_argument("bits", type=int, help="the precision, from 16 to 256")
    arguments = parser.parse_args()
    if not (1 <= arguments.sigma <= 1500 and 16 <= arguments.bits <= 256):
        parser.error("sigma must be from 1 to 1500, and bits from 16 to 256")
    table = probabilities(Decimal(str(arguments.sigma)), arguments.bits)
    print(f"// Sigma {arguments.sigma}: {len(table)} magnitudes, {arguments.bits} bits.")
    text = " ".join(f"0x{word:08X}," for value in table for word in words(value, arguments.bits))
    print(textwrap.fill(text, 100))


if __name__ == "__main__":
    main()
