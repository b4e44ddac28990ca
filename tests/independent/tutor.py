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
PLAIN = str.maketrans("−₀₁₂₃₄₅₆₇₈₉", "-0123456789")


class Cost(Enum):
    FAIR = "a step for each error"
    TOO_MUCH = "more steps than errors"
    TOO_LITTLE = "fewer steps than errors"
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


def cost(cast, case, marked):
    lost = len(charged(marked))
    if lost >= len(case.faults):
        return Cost.FAIR if lost == len(case.faults) else Cost.TOO_MUCH
    shows = any(is_plainly_off(case.paper, cast.honest, name) for name in case.paper.answers)
    return Cost.TOO_LITTLE if shows else Cost.UNSEEN


def claims(feedback):
    return [claim for pattern in CLAIMS for claim in pattern.finditer(feedback.translate(PLAIN))]


def is_about(claim, miscopy, exercise):
    def says(text, value):
        return text == value if isinstance(value, str) else "*" not in text and float(text) == value

    indices = [at + 1 for at in miscopy.path[1:]]
    if (exercise, miscopy.path[0]) == ("dynamic-neuron", "inputs"):
        indices[0] -= 1  # its table starts at time 0
    named = [int(digit) for digit in re.findall(r"\d", claim["place"] or "")]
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
        if mistake == "decimal-point":
            return [cell * 10**power for power in (-2, -1, 1, 2)]
        text = paper.text(name, cell)
        if mistake == "sign":
            return [-cell]
        return garbled(text, isinstance(cell, str), with_zeros=True)["digit" if mistake == "digit" else "swap"]

    def is_explained(cell, right):
        if mistake == "decimal-point" and is_near(cell, right / 10):
            return True
        return any(is_near(each, right) for each in (cell, *mended(cell)))

    return all(map(is_explained, cells(paper.values[name]), cells(due)))


def diagnosis(cast, case, step):
    """The worth of the feedback on a charged step."""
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
    is_of_sign = planted in ("sign", "term-sign") or (miscopy and miscopy.kind == "sign")
    if mistake in ("sign", "digit", "swapped-digits", "decimal-point"):
        return shows(cast, case.paper, step["name"], mistake)
    if mistake == "miscopied-given":
        # To flip or drop a term is to use its given with the other sign, or as 0.
        factor = {"term-sign": -1, "term-dropped": 0}.get(planted)
        return factor is not None and any(
            claim["used"] != "another value" and float(claim["used"]) == factor * float(claim["given"])
            for claim in claims(step["feedback"])
        )
    if mistake == "term-dropped":
        return miscopy and miscopy.used == 0
    return is_of_sign and mistake.endswith("-sign")
