"""What an author can do about each limit that an exercise misses."""

import math

from . import verification as rates
from .verification import Report

_LOST_WORKING = "float(), round() or math on a value, which loses its working"
_FOR_RATE = {
    rates.HONEST: f"Look for {_LOST_WORKING}, and for a decision made with ==.",
    rates.SLIP: f"Go on with what each step returns, and look for {_LOST_WORKING}.",
    rates.REPEATED: (
        "Go on with what each step returns, and rule out values that round to zero with work.prefer()."
    ),
    rates.FAR: "Keep this step less sensitive to earlier ones: narrow the draw, or add a step between them.",
    rates.UNNAMED: (
        f"Look for {_LOST_WORKING}. If there is none, draw numbers that give each mistake its own value."
    ),
    rates.MALFORMED: "Marking is at fault, and not the exercise: report it to Stepmark with this seed.",
}
_FOR_RATE[rates.MISNAMED] = _FOR_RATE[rates.UNNAMED]


def advice(report: Report, name: str) -> str:
    if name in _FOR_RATE:
        return _FOR_RATE[name]
    if name == rates.KEYS:
        return "Widen the draw or, if few answers are possible, declare variants=N in @exercise."
    chance = min(1, math.ceil(20 * report.rates[name].mean + 0.5) / 20)  # with room for other seeds
    return (
        "Guessing pays too well: add a numeric step, widen the draw,"
        f" or accept it with chance={chance:g} in @exercise."
    )
