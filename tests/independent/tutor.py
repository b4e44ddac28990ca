"""Reads what `check --json` says of a case, as a tutor who watched the student work."""

import re
from enum import Enum

from .miscopies import garbled
from .paper import cells
from .roles import is_plainly_off

VALUE = r"(-?[\d.*]*[\d*]|another value)"
# The sentences are read because they are all that a student gets.
CLAIMS = [
    re.compile(pattern.format(used=VALUE.replace("(", "(?P<used>"), given=VALUE.replace("(", "(?P<given>")))
    for pattern in (
        r"You used {used} for (?P<place>\S+); your sheet has {given}",
        r"You used {used} where your sheet has {given}(?P<place> \(.*\))?",
        r"Check (?P<place>\S+): your sheet has {given}, and {used} would",
        r"Check the {given}(?P<place> \(.*?\))? on your sheet: {used} in its place",
    )
]
NEUTRAL = {"term-dropped": 0, "factor-dropped": 1}  # to use this for a given is to leave it out
PLAIN = str.maketrans("−₀₁₂₃₄₅₆₇₈₉", "-0123456789")


class Cost(Enum):
    FAIR = "a step for each error"
    TOO_MUCH = "more steps than errors"
    TOO_LITTLE = "fewer steps than errors"
    AS_HABIT = "fewer steps than errors, which are taken for one habit"
    UNSEEN = "nothing, for an error about as small as rounding"


class Diagnosis(Enum):
    RIGHT = "names the error"
    SHORTLIST = "lists the miscopied given among others, or as a guess"
    ALIKE = "describes the error truly in another way"
    SILENT = "names nothing"
    BAD_GUESS = "asks to check a given that was copied rightly"
    FALSE = "says what the student did not do"


def charged(marked):
    return [step for step in marked["steps"] if step["score"] < step["max_score"]]


def faulted(marked):
    return [step for step in marked["steps"] if step["verdict"] in ("wrong", "partial")]


def cost(cast, case, marked):
    lost = len(charged(marked))
    if lost >= len(case.faults):
        return Cost.FAIR if lost == len(case.faults) else Cost.TOO_MUCH
    if any(step["mistake"] and step["verdict"] == "carried" for step in marked["steps"]):
        return Cost.AS_HABIT
    is_plain = any(is_plainly_off(case.paper, cast.honest, name) for name in case.paper.answers)
    return Cost.TOO_LITTLE if is_plain else Cost.UNSEEN


def claims(feedback):
    return [claim for pattern in CLAIMS for claim in pattern.finditer(feedback.translate(PLAIN))]


def is_about(claim, miscopy, exercise):
    def says(text, value):
        if isinstance(value, str):
            return text == value
        # In a formula, the minus before a coefficient may be quoted with it.
        signs = (1, -1) if miscopy.path[0] == "coefficients" and exercise == "ga-generation" else (1,)
        return "*" not in text and any(float(text) == sign * value for sign in signs)

    indices = [at + 1 for at in miscopy.path[1:]]
    if (exercise, miscopy.path[0]) == ("dynamic-neuron", "inputs"):
        indices[0] -= 1  # its table starts at time 0
    named = [int(digit) for digit in re.findall(r"\d", (claim["place"] or "").removesuffix("(0)"))]
    digits = [int(digit) for index in indices for digit in str(index)]
    is_used = claim["used"] == "another value" or says(claim["used"], miscopy.used)
    return is_used and says(claim["given"], miscopy.given) and named == digits[: len(named)]


def shows(cast, paper, name, mistake):
    """Whether the written value really differs from the due one by its sign, a digit or its point."""
    due = cast.due(paper, name)
    if due is None:
        return False
    places = paper.decimals[name]

    def is_near(a, b):
        return a == b if places is None else abs(a - b) <= 4 * 10**-places

    def mended(cell):
        text = paper.text(name, cell)
        if mistake == "sign":
            return [-cell]
        return garbled(text, isinstance(cell, str), with_zeros=True)[
            "digit" if mistake == "digit" else "swap"
        ]

    def is_explained(cell, right):
        if mistake == "decimal-point":
            return any(
                is_near(cell, right * 10**power) or is_near(cell * 10**power, right) for power in range(-2, 1)
            )
        return any(is_near(each, right) for each in (cell, *mended(cell)))

    return all(map(is_explained, cells(paper.values[name]), cells(due)))


def diagnosis(cast, case, step):
    """The worth of the feedback on a wrong step."""
    mistake, miscopy = step["mistake"], case.miscopy
    planted = case.faults.get(step["name"], next(iter(case.faults.values())))
    said = claims(step["feedback"])
    if miscopy and any(is_about(claim, miscopy, cast.solved["exercise"]) for claim in said):
        return Diagnosis.RIGHT if mistake and len(said) == 1 else Diagnosis.SHORTLIST
    if mistake is None:
        return Diagnosis.BAD_GUESS if said else Diagnosis.SILENT
    if mistake == planted != "miscopied-given":
        return Diagnosis.RIGHT
    return Diagnosis.ALIKE if is_alike(cast, case, step, planted) else Diagnosis.FALSE


def is_alike(cast, case, step, planted):
    mistake, miscopy = step["mistake"], case.miscopy
    is_of_sign = planted in ("sign", "term-sign") or (miscopy and miscopy.flips_sign)
    if mistake in ("sign", "digit", "swapped-digits", "decimal-point"):
        return shows(cast, case.paper, step["name"], mistake)
    if mistake == "miscopied-given":
        # To flip or drop a term is to use its given with the other sign, or as 0.
        factor = {"term-sign": -1, "term-dropped": 0}.get(planted)
        return factor is not None and any(
            claim["used"] != "another value" and float(claim["used"]) == factor * float(claim["given"])
            for claim in claims(step["feedback"])
        )
    if mistake == "largest-distance":
        names = list(case.paper.values)
        distances = cells(case.paper.values[names[names.index(step["name"]) - 1]])
        return case.paper.values[step["name"]] == distances.index(max(distances)) + 1
    if mistake in ("offset-lost", "width-one-unit"):
        return planted == "term-dropped"
    if mistake in NEUTRAL:
        return miscopy and miscopy.used == NEUTRAL[mistake]
    return is_of_sign and mistake.endswith("-sign")
