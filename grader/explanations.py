"""The changes that may explain a wrong step, and which of them is sure enough to be named.

Each explanation has a weight: how often students make such a change, times the chance that it then gives this
very work. An error with no pattern competes too, so one unknown fitted to one short number proves nothing.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from ..exercises.authoring.steps import Step
from ..templates.text import Text, _
from .givens import Miscopy
from .replay import Habits

SIGN = "sign"
TRANSPOSED = "transposed"
DIGIT = "digit"
SWAPPED_DIGITS = "swapped-digits"
DECIMAL_POINT = "decimal-point"
UNIT_PREFIX = "unit-prefix"
ROUNDED_TOO_FAR = "rounded-too-far"
ROUNDED_TOO_EARLY = "rounded-too-early"
MISCOPIED = "miscopied-given"
COUNTED_FROM_ZERO = "counted-from-zero"
ORDER = "another-order"
TERM_DROPPED = "term-dropped"
TERM_SIGN = "term-sign"
FACTOR_DROPPED = "factor-dropped"
COEFFICIENT = "coefficient"
COMMON_FACTOR = "common-factor"
COMMON_OFFSET = "common-offset"
GENERIC_MISTAKES = {
    SIGN: _("This is a sign error: the size is right."),
    TRANSPOSED: _("You gave the transpose: rows and columns are exchanged."),
    DIGIT: _("Only one digit is wrong."),
    SWAPPED_DIGITS: _("Two neighbouring digits are swapped."),
    DECIMAL_POINT: _("The decimal point is in the wrong place."),
    UNIT_PREFIX: _("The digits are right, but for a unit with another prefix. Check the unit."),
    ROUNDED_TOO_FAR: _("You rounded to fewer decimals than were asked for."),
    ROUNDED_TOO_EARLY: _("You rounded too early: this follows from earlier values cut to fewer decimals."),
    MISCOPIED: _("You miscopied a value from your sheet."),
    COUNTED_FROM_ZERO: _("You counted from 0; here the first position is number 1."),
    ORDER: _("These are the right values, but in another order."),
    TERM_DROPPED: _("You left a term out of the sum."),
    TERM_SIGN: _("You gave one term of the sum the wrong sign."),
    FACTOR_DROPPED: _("You left a factor out."),
    COEFFICIENT: _("Your formula is right but for one of its numbers."),
    COMMON_FACTOR: _("Your answer is a multiple of the right one."),
    COMMON_OFFSET: _("Every value is off by the same amount."),
}

# What these say of the typed value is true whatever the cause was.
FACTS = (DIGIT, ORDER, COEFFICIENT, COMMON_FACTOR, COMMON_OFFSET)

# Shares of the whole weight.
SURE = 0.85  # a cause is named
LIKELY = 0.4  # the student is given the causes that have so much between them
WORTH_LISTING = 0.08
POSSIBLE = 0.02  # later steps may follow from it
MOST_LISTED = 3
# How many times as likely as the same change in the working a given must be, to be named for it. A lost sign
# is best shown on the sheet, but a tutor says "you left it out" sooner than "you used 0".
_GIVEN_OVER: dict[str | None, float] = {TERM_SIGN: 0.5, TERM_DROPPED: 2, FACTOR_DROPPED: 2}


class Effect(Enum):
    """Explanations with one effect are the same change under different names, and are no rivals."""

    NEGATED = "negated"
    DROPPED = "dropped"


@dataclass(slots=True)
class Explanation:
    mistake: str | None  # None for a slip that is not worth a name
    weight: float
    note: Text | None = None  # with the student's numbers, in place of the mistake's description
    step: Step | None = None  # as the change computes it
    habits: Habits | None = None  # where the change may show in later steps too
    is_borne_out: bool = False  # by another step
    miscopy: Miscopy | None = None
    twins: Sequence[Miscopy] = ()  # miscopies of other givens that explain the work as well as this one
    effect: Effect | None = None
    is_slip: bool = True  # False for a change that spares work, or could be a classmate's number

    @property
    def is_of_value(self) -> bool:
        """Whether it only says how the typed value differs from the right one."""
        return self.mistake in (*FACTS, SIGN, SWAPPED_DIGITS, DECIMAL_POINT, UNIT_PREFIX)


class Conclusion(NamedTuple):
    named: list[Explanation]  # several if the work cannot tell them apart
    suggested: Sequence[Explanation] = ()  # what else may be the cause, or is plainly so of the value
    knows_value: bool = True  # of a miscopied given


def conclude(explanations: list[Explanation], unexplained: float) -> Conclusion:
    total = unexplained + sum(each.weight for each in explanations)
    claims = sorted((each for each in _claims(explanations) if each[0].is_slip), key=lambda claim: -claim[1])
    if not claims:
        return Conclusion([])
    best, weight = claims[0]
    needed = SURE * total
    if weight >= needed:
        rivals = [each for each in explanations if _cause(each) == _cause(best)]
        knows_value = best.weight >= SURE * sum(each.weight for each in rivals)
        # Some value of a given fits nearly any one step.
        return (
            Conclusion([best], knows_value=knows_value)
            if knows_value or best.is_borne_out
            else Conclusion([], [best])
        )
    alike = [claim for claim in claims if _is_listed_with(claim[0], best) and claim[1] >= weight / 5]
    if 1 < len(alike) <= MOST_LISTED and sum(weight for _each, weight in alike) >= needed:
        return Conclusion([each for each, _weight in alike])
    return Conclusion([], _suggestions(claims, total))


def _suggestions(claims: list[tuple[Explanation, float]], total: float) -> list[Explanation]:
    """A fact about the value, then the likeliest givens to check, then what else gives the same work."""
    listed = [claim for claim in claims if claim[1] >= WORTH_LISTING * total][:MOST_LISTED]
    givens = [each for each, _weight in listed if each.miscopy]
    if not givens or sum(weight for _each, weight in listed) < LIKELY * total:
        return [each for each, _weight in claims if each.is_of_value and each.mistake != SIGN][:1]
    others = [each for each, _weight in listed if not each.miscopy]
    facts = [each for each in others if each.is_of_value]
    return [*facts[:1], *givens, *[each for each in others if not each.is_of_value][:1]]


def _cause(explanation: Explanation) -> object:
    return explanation.miscopy.given if explanation.miscopy else id(explanation)


def _is_listed_with(one: Explanation, other: Explanation) -> bool:
    """Only givens are listed with givens, and mistakes of method with those of method."""
    if MISCOPIED in (one.mistake, other.mistake):  # in one step alone, a slip passes for several of them
        return one.mistake == other.mistake and one.is_borne_out
    return all(
        each.mistake not in GENERIC_MISTAKES or each.mistake == COUNTED_FROM_ZERO for each in (one, other)
    )


def _claims(explanations: list[Explanation]) -> list[tuple[Explanation, float]]:
    """What could be said, each with the weight of all the explanations that make it true."""
    groups: dict[object, list[Explanation]] = defaultdict(list)
    for each in explanations:
        if each.mistake:
            groups[each.effect if each.effect and not each.is_borne_out else _cause(each)].append(each)
    return [
        claim
        for label, group in groups.items()
        for claim in (_same_effect(group) if isinstance(label, Effect) else [_as_one(group)])
    ]


def _as_one(group: list[Explanation]) -> tuple[Explanation, float]:
    return max(group, key=lambda each: each.weight), sum(each.weight for each in group)


def _same_effect(group: list[Explanation]) -> list[tuple[Explanation, float]]:
    """A flipped term is put down to a given's sign only if one given stands out."""
    givens = [each for each in group if each.miscopy]
    others = [each for each in group if not each.miscopy]
    if not others:
        return [(each, each.weight) for each in givens]
    other, of_others = _as_one(others)
    given, of_givens = _as_one(givens) if givens else (other, 0)
    if of_givens and given.weight >= max(SURE * of_givens, other.weight * _GIVEN_OVER.get(other.mistake, 1)):
        # The given's own term is the same change. The sign of the result, or another term, is a rival.
        same = next((each for each in others if each.mistake != SIGN), None)
        rivals = [(each, each.weight) for each in group if each is not given and each is not same]
        return [(given, given.weight + (same.weight if same else 0)), *rivals]
    if other.weight < SURE * of_others:  # two terms of the same size
        return [(each, each.weight) for each in group]
    return [(other, of_others + of_givens)]
