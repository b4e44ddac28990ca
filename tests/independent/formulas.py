"""What several topics share."""

import math

from .paper import DoesNotFit


def logistic(u):
    return 1 / (1 + math.exp(-u))


ACTIVATIONS = {"logistic": logistic, "tanh": math.tanh, "linear": lambda u: u}


def nets(paper, weights, biases, inputs):
    return [paper.dot(row, inputs, -b) for row, b in zip(weights, biases)]


def least(values):
    """The first position of the least value. The rounding keeps a tie a tie on floats."""
    return min(range(len(values)), key=lambda at: round(values[at], 9))


def moved(paper, weights, towards, rate):
    return [paper.add(w, rate * (x - w)) for w, x in zip(weights, towards)]


def position(number, count):
    """Where the thing stands that the sheet numbers so."""
    if number not in range(1, count + 1):
        raise DoesNotFit(number)
    return int(number) - 1
