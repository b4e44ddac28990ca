"""Exercises of one step, for marking one typed answer."""

from stepmark.engine.arithmetic import Fraction, exp, logistic, sqrt
from stepmark.exercises import exercise
from stepmark.grader.marking import Rules, mark
from stepmark.grader.precision import Precision
from stepmark.grader.solving import solve


def one_step(record):
    return solve(exercise("one", "One", topic="tests", draw=dict)(lambda work: record(work)), {})


def real(value, precision=None):
    key = one_step(lambda work: work.number("a", "A", "a", value))
    key.precisions = [precision] if precision else key.precisions
    return key


def whole(value):
    return one_step(lambda work: work.whole("a", "A", "a", value))


def formula(function, *names):
    return one_step(lambda work: work.formula("a", "A", "a", function, dict.fromkeys(names, (-2, 2))))


def step(key, text, **rules):
    return mark(key, {"a": text}, Rules(**rules)).as_json()["steps"][0]


MATRIX = [[1, 2, 3], [4, 5, 6]]
KEYS = {
    "quarter": real(0.25),
    "tenths": real([Fraction(10, 31), Fraction(1, 7)]),
    "decoded": whole([24, 49]),
    "1.86": real(1.86),
    "recurring": real(Fraction(8, 3)),
    "decay": formula(lambda u: 2 * exp(-2 * u), "u"),
    "size": whole([3, 4]),
    "edge": real(0.3, Precision(3, 1)),
    "-3": real(-3),
    "root": real(4 * sqrt(3)),
    "logistic": real(logistic(-0.1)),
    "0.7311": real(0.7311, Precision(2, 1.5)),
    "0.125": real(0.125, Precision(2, 1.5)),
    "count": whole(1650),
    "38": whole(38),
    "123": real([1, 2, 3]),
    "whole 123": whole([1, -2, 3]),
    "halves": real([0.5, 1.5]),
    "negatives": real([0.5, -1.5, -2]),
    "roots": real([4 * sqrt(3), Fraction(1, 3)]),
    "matrix": real(MATRIX),
    "decimal matrix": real([[0.5, -1.5], [2, 0.25]]),
    "bits": one_step(lambda work: work.bits("a", "A", "a", "001101")),
    "strings": one_step(lambda work: work.bits("a", "A", "a", ["0011", "1000"])),
    "hex": one_step(lambda work: work.digits("a", "A", "a", "2F", 16)),
    "index": one_step(lambda work: work.index("a", "A", "a", 1, 3)),
    "states": one_step(lambda work: work.state("a", "A", "a", [1, -1, 1], (-1, 1))),
    "truth": one_step(lambda work: work.state("a", "A", "a", [0, 1, 1, 0], (0, 1))),
    "set": one_step(lambda work: work.members("a", "A", "a", [0, 2], 5)),
    "empty": one_step(lambda work: work.members("a", "A", "a", [], 5)),
    "choice": one_step(lambda work: work.choice("a", "A", ["True", "False"], 1)),
    "choices": one_step(lambda work: work.choices("a", "A", ["w", "x", "y", "z"], [0, 2])),
    "order": one_step(lambda work: work.matching("a", "A", ["1", "2", "3"], ["x", "y", "z"], [1, 2, 0])),
    "slope": formula(lambda y: y * (1 - y), "y"),
    "eta": formula(lambda eta, x: eta * x, "eta", "x"),
    "names": formula(lambda e, j, rate, w: e / 2 + 2 * j + rate * w, "E", "j", "lambda", "w"),
    "indexed": formula(lambda a, b: 2 * a - abs(b), "w0", "w1"),
}
