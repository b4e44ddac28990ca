"""Drawing a fair variant: the same seed gives the same one on any machine."""

import hashlib
import hmac
import json
from collections import Counter
from typing import Any

from ..engine.arithmetic import Fraction
from ..engine.arithmetic.exact import fits_decimals, magnitude
from ..exercises.authoring.draws import Draw, Settings
from ..exercises.authoring.exercise import Exercise, Params
from ..exercises.authoring.params import read_params
from ..grader.key import Key
from ..grader.precision import SMALL
from ..grader.solving import plan_precision, solve_without_precision
from ..support.errors import InputError

MOST_DRAWS = 400
# After so many draws were refused for their precision, steps may ask for more digits than usual. The
# exercise, or the instructor's numbers, would otherwise have no variant.
PRECISION_REFUSALS = 40
EXTRA_DIGITS = (1, 2)
# What can be worked by hand.
MOST_GIVEN_DIGITS = 4  # decimals or, of a very small value, significant digits
LARGEST_DENOMINATOR = 100


def personal_seed(secret: str, *names: str) -> int:
    """A seed that nobody without the secret can predict, and that depends on nothing but the names."""
    return int.from_bytes(hmac.digest(secret.encode(), json.dumps(names).encode(), hashlib.sha256))


def draw_variant(exercise: Exercise, seed: int, settings: Settings | None = None) -> Key:
    settings = settings or Settings()
    draw = Draw(seed, settings.difficulty)
    refusals: Counter[str] = Counter()
    too_sensitive = 0
    for _attempt in range(MOST_DRAWS):
        params = _draw_params(exercise, draw, settings)
        try:
            key = solve_without_precision(exercise, params)
            if not _is_workable([value for name, value in key.params.items() if name not in draw.fixed]):
                key.objections.append("a given has too many digits to work with by hand")
            if not key.objections:
                is_last_resort = too_sensitive >= PRECISION_REFUSALS or params.keys() <= settings.fixed.keys()
                key.objections = _plan(key, is_last_resort)
                too_sensitive += bool(key.objections)
        except InputError as error:
            refusals[str(error)] += 1
            continue
        if not key.objections:
            return key
        refusals[key.objections[0]] += 1
    reasons = "; ".join(f"{reason} ({count} times)" for reason, count in refusals.most_common(3))
    problem = f"no fair variant in {MOST_DRAWS} draws: {reasons}"
    if settings.fixed or settings.narrowed or settings.sizes:
        raise InputError(f"with these settings '{exercise.id}' has {problem}")
    raise exercise.fault(f"{problem}. Widen its draw; the seed was {seed}")


def _plan(key: Key, is_last_resort: bool) -> list[str]:
    """Sets the key's precision, and returns the reasons why it is not fair."""
    objections = plan_precision(key)
    for extra in EXTRA_DIGITS if is_last_resort else ():
        objections = objections and plan_precision(key, extra)
    return objections


def _draw_params(exercise: Exercise, draw: Draw, settings: Settings) -> Params:
    chosen = {name: draw.choice(values) for name, values in sorted(settings.narrowed.items())}
    draw.fixed, implied_sizes = read_params(exercise.declared, {**settings.fixed, **chosen}, partial=True)
    draw.sizes = {name: draw.choice(sizes) for name, sizes in sorted(settings.sizes.items())} | implied_sizes
    try:
        return exercise.draw(draw) | dict(draw.fixed)
    except Exception as error:
        if draw.fixed or draw.sizes:
            raise InputError(f"'{exercise.id}' cannot be drawn with these settings ({error})") from error
        raise exercise.fault(error) from error


def _is_workable(value: Any) -> bool:
    if isinstance(value, list):
        return all(map(_is_workable, value))
    if type(value) is Fraction:
        if value.denominator <= LARGEST_DENOMINATOR or fits_decimals(value, MOST_GIVEN_DIGITS):
            return True
        return abs(value) < SMALL and fits_decimals(value, MOST_GIVEN_DIGITS - 1 - magnitude(value))
    return value is None or isinstance(value, (int, str))
