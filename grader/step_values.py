"""What the working shows of a step's value: its size, and whether it is bound to be whole."""

import sys

from ..engine.arithmetic import Term, is_whole
from ..engine.arithmetic.terms import PARTIALS
from ..exercises.authoring.work import Work
from .precision import SMALL

# Below this, the digits asked for would pass the range of floats.
SMALLEST = 1e-290
NOISE = 1000 * sys.float_info.epsilon
LARGEST_WHOLE = 10**9
_KEEP_WHOLE = ("+", "-", "*", "^", "negate", "abs", "aside")


def step_sizes(work: Work) -> list[float]:
    """Each real step's largest cell. What floats leave of a true zero, such as 1e-17, counts as zero."""
    cells = [cell for step in work.steps for cell in step.cells]
    errors: dict[int, float] = {}

    def error(term: Term) -> float:
        if type(term.value) is not float:
            return 0.0
        if id(term) not in errors:
            inherited = error(cells[term.source]) if term.op == "cell" else 0.0
            if term.args:
                slopes = PARTIALS[term.op](term.value, float(term.args[0]), float(term.args[-1]))
                inherited = sum(abs(slope) * error(arg) for slope, arg in zip(slopes, term.args))
            errors[id(term)] = inherited + NOISE * abs(term.value)
        return errors[id(term)]

    sizes = [0.0] * len(work.steps)
    for position, step in enumerate(work.steps):
        if step.kind.is_rounded:
            size = max(map(abs, step.floats))
            if size < SMALL**2:
                values = zip(map(abs, step.floats), step.cells)
                size = max(value if value > SMALLEST + error(cell) else 0.0 for value, cell in values)
            sizes[position] = size
    return sizes


def whole_steps(work: Work) -> list[int]:
    """The real steps that only add and multiply whole numbers, as the student can see from the sheet.

    A root that happens to be whole is not among them, nor is what follows a choice between fractions: to
    ask for a whole number there would give the answer away.
    """
    whole_cells: set[int] = set()
    known: dict[int, bool] = {}

    def is_bound(term: Term) -> bool:
        if not is_whole(term.value):
            return False
        if not term.args:
            return term.op != "cell" or term.source in whole_cells
        if id(term) not in known:
            known[id(term)] = term.op in _KEEP_WHOLE and all(map(is_bound, term.args))
        return known[id(term)]

    def may_have_chosen(left: Term, right: Term, first_cell: int) -> bool:
        is_plain = not left.args and not right.args and "cell" not in (left.op, right.op)
        is_later = any(cell >= first_cell for side in (left, right) for cell in side.slopes())
        return not (is_plain or is_later or (is_bound(left) and is_bound(right)))

    positions = []
    for position, step in enumerate(work.steps):
        if step.kind.is_rounded:
            if not (
                all(map(is_bound, step.cells))
                and any(cell.args for cell in step.cells)
                and max(map(abs, step.floats)) < LARGEST_WHOLE
                and not any(may_have_chosen(*sides, step.first_cell) for sides in work.comparisons)
            ):
                continue
            positions.append(position)
        whole_cells.update(range(step.first_cell, step.first_cell + len(step.cells)))
    return positions
