"""The numbers the engine computes with.

Every engine function works alike on exact numbers, on NumPy floats and on `Term`s, which remember how
they were computed.
"""

from .arrays import Array, Value, argmax, argmin, exact_array, exactly
from .exact import Fraction, Number, Surd, decimal_places, exact, is_whole, round_half_away
from .functions import ceil, cos, exp, floor, ln, logistic, sin, sqrt, tan, tanh
from .terms import PI, Term, given, plain

__all__ = [
    "PI",
    "Array",
    "Fraction",
    "Number",
    "Surd",
    "Term",
    "Value",
    "argmax",
    "argmin",
    "ceil",
    "cos",
    "decimal_places",
    "exact",
    "exact_array",
    "exactly",
    "exp",
    "floor",
    "given",
    "is_whole",
    "ln",
    "logistic",
    "plain",
    "round_half_away",
    "sin",
    "sqrt",
    "tan",
    "tanh",
]
