"""Describing a wrong answer without its numbers, so that students with different variants can share it."""

from ...exercises.authoring import kinds
from ...exercises.authoring.steps import Step
from ...grader.key import Key
from ...grader.marking import StepMark
from ...grader.reading import Conventions, read
from ...templates.language import language_for
from ...templates.notations.plain import plain_text

LONGEST = 160


def patterns(key: Key, mark: StepMark) -> list[str]:
    """Every description that fits, the most telling first."""
    step, text = mark.followed or key.steps[mark.position], mark.read_as or ""
    kind = key.steps[mark.position].kind
    if mark.position in key.menus:
        return []
    if kind.options:
        return _options(kind, step, text) if text else []
    literal = [text[:LONGEST]]
    if not kind.is_numeric:
        return [] if kind.is_decision else literal
    typed = [float(each) for each in kind.signature(text) or ()]
    if not any(typed):
        return ["zero"]
    if len(typed) != len(step.cells):
        return literal
    precision = key.precisions[mark.position]
    return _relations(key, step, typed, 2 * precision.unit if precision else 1e-9) + literal


def _options(kind: kinds.Kind, step: Step, text: str) -> list[str]:
    """Names the wrongly picked options by their wording, since their letters are shuffled."""
    write = plain_text(language_for("en"))
    wrong = kind.wrongly_picked(read(text, kind, step.shape, Conventions(write.language)).cells, step.cells)
    return [f"the option “{write.text(kind.options[at].text)[:LONGEST]}”" for at in dict.fromkeys(wrong)]


def _relations(key: Key, step: Step, typed: list[float], slack: float) -> list[str]:
    def fits(values: list[float]) -> bool:
        return all(abs(ours - theirs) <= slack for ours, theirs in zip(values, typed))

    right, found = list(map(float, step.cells)), []
    if step.old and fits(list(map(float, step.old))):
        found.append("the old value, unchanged")
    found += [
        f"the value of {other.name}"
        for other in key.steps
        if other.shape == step.shape
        and type(other.kind) is type(step.kind)
        and other.name != step.name
        and abs(float(other.cells[0]) - typed[0]) <= slack
        and fits(list(map(float, other.cells)))
    ]
    if len(right) > 1 and fits(right[::-1]):
        found.append("the right values in reverse order")
    largest = max(range(len(right)), key=lambda at: abs(right[at]))
    if right[largest] and typed[largest]:
        ratio = typed[largest] / right[largest]
        factor = float(f"{max(ratio, 1 / ratio, key=abs):.2g}")
        if fits([each * factor for each in right]):
            found.append(f"the right value times {factor:g}")
        elif fits([each / factor for each in right]):
            found.append(f"the right value divided by {factor:g}")
    offset = round(typed[0] - right[0], 1)
    if offset and fits([each + offset for each in right]):
        found.append(f"the right value {'plus' if offset > 0 else 'minus'} {abs(offset):g}")
    return found
