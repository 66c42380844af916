"""Polynomials agree with plain arithmetic, whatever numbers their symbols stand for."""

import random

from irlens.engine.values.polynomial import divide, divide_exactly, substitute
from irlens.engine.values.symbols import Kind, Symbol

SYMBOLS = [Symbol(number, Kind.PARAMETER, f"%{number}", None) for number in range(1, 5)]


def random_pair(chance, values, depth=3):
    """A polynomial, and its value."""
    if depth == 0:
        symbol, constant = chance.choice(SYMBOLS), chance.randrange(-9, 10)
        return (symbol.number, values[symbol]) if chance.random() < 0.6 else (constant, constant)
    (left, a), (right, b) = random_pair(chance, values, depth - 1), random_pair(chance, values, depth - 1)
    return chance.choice([(left + right, a + b), (left - right, a - b), (left * right, a * b)])


def cases():
    for seed in range(300):
        chance = random.Random(seed)
        values = {symbol: chance.randrange(-50, 50) for symbol in SYMBOLS}
        yield values, random_pair(chance, values), random_pair(chance, values, depth=1)


def test_arithmetic():
    for values, (polynomial, value), _ in cases():
        assert substitute(polynomial, values.get) == value


def test_quotient_and_remainder_make_the_whole():
    for _, (polynomial, _), (divisor, _) in cases():
        quotient, remainder = divide(polynomial, divisor)
        assert quotient * divisor + remainder == polynomial


def test_a_product_divides_exactly():
    for _, (polynomial, _), (divisor, _) in cases():
        if divisor != 0:
            assert divide_exactly(polynomial * divisor, divisor) == polynomial
