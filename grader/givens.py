"""The numbers and bit strings that a sheet gives, and what each can be miscopied as."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..engine.arithmetic import Term, exact
from ..engine.arithmetic.exact import MOST_REMEMBERED
from ..exercises.authoring.params import Param
from .digits import from_digits, last_place, with_one_replaced, with_two_swapped, written_to
from .key import Key

Path = tuple[int, ...]

SYMBOLS = "0123456789ABCDEF*"
_NUMERAL = re.compile(f"[{SYMBOLS}]+")
_NUMBER_IN_FORMULA = re.compile(r"(?:(?<![eE(^*/])[-+]\s*)?(?<![\w.])\d+(?:\.\d+)?(?![\d.]|[eE][-+\d])")
# How miscopies divide among their kinds. These are judgements, and only their rough sizes matter.
SIGN, NEXT_VALUE, DIGIT, SWAP, POINT, DIGIT_LOST, NEIGHBOUR = 0.25, 0.12, 0.25, 0.1, 0.06, 0.03, 0.2
ANY_DIGIT = 0.1  # the zeros that lead a number included
NEAR_VALUE = 0.02
ANY_OTHER = 2e-4  # the chance of each value that does not look like the given
OTHERS_EACH_WAY = 150
NEAR_UNITS = 3  # of a given's last digit
LONGEST_GIVEN = 8  # in digits; a longer one is a fraction such as 1/3


class Given(NamedTuple):
    param: str
    path: Path  # its place in the parameter's nested lists
    value: float | str
    span: tuple[int, int] | None = None  # where it stands, if the parameter is a formula
    is_sign: bool = False  # it stands in a list that holds only 1 and -1


class Miscopy(NamedTuple):
    given: Given
    used: float | str


def givens_of(key: Key) -> list[Given]:
    """Every given of the sheet. Single values come first, since they enter the most steps."""
    found = []
    for name, param in key.exercise.declared.items():
        cells = [] if param.choices else list(_cells(key.params[name], ()))
        is_sign = param.is_traced and {value for _path, value in cells} == {-1, 1}
        found += [each for path, value in cells for each in _givens_in(name, path, value, is_sign)]
    return sorted(found, key=lambda given: len(given.path))


def _cells(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    if type(value) is list:
        for at, member in enumerate(value):
            yield from _cells(member, (*path, at))
    elif value is not None:
        yield path, value


def _givens_in(name: str, path: Path, value: Any, is_sign: bool) -> list[Given]:
    if type(value) is not str:
        return [Given(name, path, float(value), is_sign=is_sign)] if hasattr(value, "__float__") else []
    if _NUMERAL.fullmatch(value):
        return [Given(name, path, value)]
    numbers = _NUMBER_IN_FORMULA.finditer(value)
    return [Given(name, path, float("".join(each[0].split())), each.span()) for each in numbers]


def member(values: Any, path: Path) -> Any:
    for at in path:
        values = values[at]
    return values


def term_of(arguments: Mapping[str, Any], given: Given) -> Term | None:
    """The leaf that stands for the given in the working, if arithmetic on it is recorded."""
    argument = member(arguments[given.param], given.path)
    return argument if type(argument) is Term else None


def miscopied_arguments(key: Key, miscopies: tuple[Miscopy, ...]) -> dict[str, Any]:
    """Raises ValueError for a value that its parameter does not allow."""
    params, arguments = dict(key.params), dict(key.arguments)
    for given, used in miscopies:
        param = key.exercise.declared[given.param]
        if given.span:
            text, (start, end) = member(params[given.param], given.path), given.span
            used = f"{text[:start]}{used:{'+' if text[start] in '+-' else ''}.12g}{text[end:]}"
        cell = param.read_cell(used)
        params[given.param] = _replaced(params[given.param], given.path, cell)
        arguments[given.param] = _replaced(
            arguments[given.param], given.path, Term(exact(cell), "given") if param.is_traced else cell
        )
    return arguments


def _replaced(values: Any, path: Path, new: Any) -> Any:
    if not path:
        return new
    copy = values.copy()
    copy[path[0]] = _replaced(values[path[0]], path[1:], new)
    return copy


def lookalikes(key: Key, given: Given) -> dict[Any, float]:
    """What a person may write for this given, each with its share of all such miscopies."""
    param, values = key.exercise.declared[given.param], key.params[given.param]
    if isinstance(given.value, str):
        found = defaultdict(float, _numeral_lookalikes(given.value, _alphabet(param)))
    elif given.span:
        return _lookalikes_in_formula(given, member(values, given.path))
    elif given.is_sign:
        return {-given.value: 1.0}
    else:
        found = defaultdict(float, _number_lookalikes(given.value))
    neighbours = _neighbours(values, given.path)
    for neighbour in neighbours:
        found[neighbour] += NEIGHBOUR / len(neighbours)
    found.pop(given.value, None)
    return (
        found
        if param.is_traced
        else {value: share for value, share in found.items() if _allows(param, value)}
    )


def is_believable(key: Key, miscopy: Miscopy) -> bool:
    """Whether a miscopied number looks like its given, or is near it, as 11 is near 9."""
    value, used = float(miscopy.given.value), float(miscopy.used)
    units = round(abs(used - value) / 10.0 ** last_place(value), 6)
    return units <= NEAR_UNITS or used in lookalikes(key, miscopy.given)


def _lookalikes_in_formula(given: Given, formula: str) -> dict[Any, float]:
    """Another number of the formula keeps the sign that stands in this place."""
    found = defaultdict(float, _number_lookalikes(given.value))
    sizes = {abs(float(each.value)) for each in _givens_in(given.param, given.path, formula, False)}
    for size in sizes:
        found[math.copysign(size, float(given.value))] += NEIGHBOUR / len(sizes)
    del found[given.value]
    return found


def _allows(param: Param, value: Any) -> bool:
    try:
        param.read_cell(value)
    except ValueError:
        return False
    return True


@lru_cache(MOST_REMEMBERED)
def _alphabet(param: Param) -> str:
    return "".join(symbol for symbol in SYMBOLS if _allows(param, symbol))


def _numeral_lookalikes(numeral: str, alphabet: str) -> dict[Any, float]:
    return _shared([(0.85, with_one_replaced(numeral, alphabet)), (0.15, with_two_swapped(numeral))])


@lru_cache(MOST_REMEMBERED)
def _number_lookalikes(value: float) -> dict[Any, float]:
    place = last_place(value)
    digits = written_to(value, place)
    if len(digits) > LONGEST_GIVEN:
        return {-value: SIGN}

    def numbers(spellings: list[str]) -> list[float]:
        return [from_digits(each, place, value) for each in spellings]

    shorter = [digits[:at] + digits[at + 1 :] for at in range(len(digits)) if len(digits) > 1]
    found = _shared(
        [
            (SIGN, [-value + 0.0]),
            (NEXT_VALUE, [round(value + way * 10.0**place, -place) + 0.0 for way in (1, -1)]),
            (
                NEAR_VALUE,
                [round(value + way * step, 1 - place) + 0.0 for way in (1, -1) for step in (1, 0.1)],
            ),
            (DIGIT, numbers(with_one_replaced(digits.lstrip("0") or "0"))),
            (ANY_DIGIT, numbers(with_one_replaced(digits))),
            (SWAP, numbers(with_two_swapped(digits))),
            (POINT, [from_digits(digits, place + way, value) for way in (1, -1)]),
            (
                DIGIT_LOST,
                [*numbers(shorter), *([from_digits(digits[:-1], place + 1, value)] if shorter else [])],
            ),
        ]
    )
    found.pop(value, None)
    return found


def _shared(kinds: list[tuple[float, list[Any]]]) -> dict[Any, float]:
    found: dict[Any, float] = {}
    for share, values in kinds:
        for value in values:
            found[value] = found.get(value, 0) + share / len(values)
    return found


def _neighbours(values: Any, path: Path) -> list[float | str]:
    """The values beside, above and below."""
    found = []
    for depth, at in enumerate(path):
        row = member(values, path[:depth])
        for other in row[max(at - 1, 0) : at] + row[at + 1 : at + 2]:
            try:
                value = member(other, path[depth + 1 :])
            except IndexError:  # the members of a list may differ in size
                continue
            found.append(value if isinstance(value, str) else float(value))
    return found


@lru_cache(MOST_REMEMBERED)
def other_values(value: float, is_whole: bool) -> np.ndarray:
    """Short numbers around a given, for a miscopy that is of no known kind."""
    place, counts = last_place(value), np.arange(-OTHERS_EACH_WAY, OTHERS_EACH_WAY + 1)
    if place < -LONGEST_GIVEN and abs(value) > 1e-4:
        value, place = round(value, 2), -2
    places = [place] if is_whole else [place, place - 1]
    around = np.concatenate([np.round(value + counts * 10.0**each, -each) for each in places]) + 0.0
    return np.unique(around[around != value])
