"""Reading `answers.txt`: `name = value` lines under `[item]` headings, as any editor saves them."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from ..engine.arithmetic.spellings import visible
from ..support.errors import nearest
from ..templates.text import Code, Text, _
from .quoted_text import has_quotes, quoted_spans, unquoted, without_stray_quotes
from .reading import Unreadable

MOST_PROBLEMS = 50
NAME_LOOKUPS = 200  # of a similar name, which is slow
HEADER = ("student", "release")

# Within what MATLAB, NumPy and PyTorch print, these may start a line.
_PRINTED_NAMES = ("ans", "dtype", "device", "grad_fn", "requires_grad", "shape", "parameter_containing")
_BULLET = r"(?:(?:\(?\w{1,2}\)|\d{1,2}\.|[-*•])\s+)?"
_ASSIGNMENT = re.compile(rf"{_BULLET}([^\W\d][\w \-]{{0,60}}?)\s*+(?::=|[=:＝≈])(.*)")
_PROSE = re.compile(r"[-=_*~ ]{3,}$|(?!sqrt|exp|tanh|array)[^\W\d]{3}[^\d]*$")
_CELL_NAME = re.compile(r"[^\W\d]_?\d{1,2}")
_HEADING = re.compile(r"\[\s*+([^\[\]]{1,100}?)\s*+\]")
_COMMENT = re.compile(r"(?:^|\s)#(?!\d+\s*$).*")
_HEADER_COMMENT = re.compile(r"\s#\s.*")  # without the second space it may be an id, as in "Team #2"
_BARE_NAME = re.compile(r"([^\W\d][\w\-]{0,200})\s+(\S.*)")


@dataclass(frozen=True)
class Problem:
    line: int
    message: Text


@dataclass
class AnswerFile:
    answers: dict[str, dict[str, str | Unreadable]]  # by item, then by step
    lines: dict[tuple[str, str], int] = field(default_factory=dict)  # where each step was given
    problems: list[Problem] = field(default_factory=list)

    def report(self, line: int, message: Text) -> None:
        if len(self.problems) < MOST_PROBLEMS:
            self.problems.append(Problem(line, message))


@lru_cache(maxsize=4096)
def _folded(name: str) -> str:
    return re.sub(r"[ _\-]+", "_", name.strip().casefold())


def _lines(text: str) -> list[str]:
    return visible(text).replace("\xa0", " ").splitlines()


def _without_quoted(text: str) -> str:
    lines = _lines(text)
    for start, end in quoted_spans(lines).items() if has_quotes(text) else ():
        lines[start : end + 1] = [""] * (end + 1 - start)
    return "\n".join(lines)


def read_header(text: str) -> dict[str, list[str]]:
    """The different values that the file gives for `student` and for `release`."""
    header: dict[str, dict[str, None]] = {name: {} for name in HEADER}
    for name, value in re.findall(r"(?im)^[^\S\n]*(student|release)[^\S\n]*[=:](.*)$", _without_quoted(text)):
        if value := _HEADER_COMMENT.sub("", value.strip()).strip():
            header[name.casefold()][value] = None
    return {name: list(values) for name, values in header.items()}


def read_answers(
    text: str, steps_by_item: Mapping[str, Sequence[str]], written: Collection[tuple[str, str]] = ()
) -> AnswerFile:
    """Whatever cannot be placed is reported with its line, and the rest is still read.

    The items and steps that are `written` take prose.
    """
    reader, lines = _Reader(steps_by_item, written), _lines(text)
    spans, end = quoted_spans(lines) if written else {}, -1
    for at, line in enumerate(lines):
        if at in spans:
            end = spans[at]
            reader.take_quoted(at + 1, lines[at : end + 1])
        elif at > end:
            reader.take(at + 1, line)
    return reader.finish()


class _Reader:
    def __init__(
        self, steps_by_item: Mapping[str, Sequence[str]], written: Collection[tuple[str, str]]
    ) -> None:
        self.items = {_folded(item): item for item in steps_by_item}
        self.steps = {item: {_folded(step): step for step in steps} for item, steps in steps_by_item.items()}
        self.owners: dict[str, list[str]] = {}  # the items that have a step of each name
        for item, steps in self.steps.items():
            for name in steps:
                self.owners.setdefault(name, []).append(item)
        self.lookups = 0
        self.file = AnswerFile({item: {} for item in steps_by_item})
        self.item = next(iter(steps_by_item)) if len(steps_by_item) == 1 else None
        self.entries: list[tuple[str, str, int, list[str]]] = []
        self.value: list[str] | None = None  # the lines of the answer being read
        self.written, self.is_in_prose = written, False
        self.begun: set[tuple[str, str]] = set()  # items and steps

    def take(self, number: int, line: str) -> None:
        line = line.strip()
        if line.startswith("#"):
            return
        if self.is_in_prose and self.value and not self._ends_prose(line):
            self.value.append(without_stray_quotes(line))
        elif line:
            self._take_line(number, _COMMENT.sub("", line) if "#" in line else line)
            if self.is_in_prose and self.value:
                self.value[0] = without_stray_quotes(_after_name(line))

    def take_quoted(self, number: int, lines: list[str]) -> None:
        if self.is_in_prose and self.value and not self._names_step(lines[0]):
            self.value += lines
            return
        self._take_line(number, lines[0].strip())
        if self.is_in_prose and self.value:
            self.value[0] = unquoted("\n".join([_after_name(lines[0].strip()), *lines[1:]]))
        elif self.value:  # it is no step that takes prose
            self.value += lines[1:]

    def _names_step(self, line: str) -> bool:
        match = _ASSIGNMENT.fullmatch(line.strip())
        return bool(match and _folded(match[1]) in self.owners)

    def _ends_prose(self, line: str) -> bool:
        """Where the quotes were lost, a line such as `delta = 0.3` is prose if that step has been given."""
        if heading := _HEADING.fullmatch(_COMMENT.sub("", line).strip()):
            return _folded(heading[1]) in self.items
        if not (match := _ASSIGNMENT.fullmatch(line)):
            return False
        name = _folded(match[1])
        owners = [self.item] if self.item in self.owners.get(name, ()) else self.owners.get(name, [])
        return any((item, self.steps[item][name]) not in self.begun for item in owners if item)

    def _take_line(self, number: int, line: str) -> None:
        self.is_in_prose = False
        heading = _HEADING.match(line)
        rest = line[heading.end() :].lstrip(" \t:.") if heading else line
        may_be_heading = heading and (not rest or _folded(heading[1]) in self.items)
        if heading and may_be_heading and self._opens_section(number, heading[1]):
            self.value = None
            if rest and not self._starts_answer(number, rest):
                self.file.report(number, _("This line belongs to no step and was not read."))
        elif not self._starts_answer(number, line):
            if self.value and self.value[-1].strip() and _PROSE.match(line) and line[-1] not in ")]}":
                self.value = None  # a greeting or a ruled line ends the answer above it
            if self.value is None:
                self.file.report(number, _("This line belongs to no step and was not read."))
            else:
                self.value.append(line)

    def _opens_section(self, number: int, name: str) -> bool:
        if _folded(name) in self.items:
            self.item = self.items[_folded(name)]
            return True
        if len(self.file.problems) >= MOST_PROBLEMS or not re.fullmatch(r"[^\W\d][\w\- ]{3,}", name):
            return False
        closest = self._similar(name, self.steps, 0.6)
        if closest:  # its steps are then placed by their own names, never by a guess at the item
            self.item = None
            self.file.report(
                number, _("There is no item @name. Did you mean @closest?", **_names(name, closest))
            )
        return closest is not None

    def _starts_answer(self, number: int, line: str) -> bool:
        match = _ASSIGNMENT.fullmatch(line)
        if not match or _folded(match[1]) not in self.steps.get(self.item or "", ()):
            bare = _BARE_NAME.fullmatch(line)  # the = was deleted
            match = bare if bare and _folded(bare[1]) in self.steps.get(self.item or "", ()) else match
        if not match:
            return False
        name = _folded(match[1])
        owners = self.owners.get(name, [])
        item = self.item if self.item in owners else owners[0] if len(owners) == 1 else None
        if item is None and name in HEADER:
            self.value = None
            return True
        if not owners and (self._is_cell_of_answer(name) or (self.value and name in _PRINTED_NAMES)):
            return False
        self.value = [match[2]]
        if item is not None:
            self.entries.append((item, self.steps[item][name], number, self.value))
            self.begun.add((item, self.steps[item][name]))
            self.is_in_prose = (item, self.steps[item][name]) in self.written
        elif owners:
            self.file.report(
                number, _("Several items have a step @name, and no heading says which.", name=Code(name))
            )
        elif len(self.file.problems) < MOST_PROBLEMS:
            known = (
                self.steps[self.item]
                if self.item
                else [step for each in self.steps.values() for step in each]
            )
            names = _names(match[1], nearest(name, known) or "")
            self.file.report(number, _("There is no step @name. Did you mean @closest?", **names))
        return True

    def _is_cell_of_answer(self, name: str) -> bool:
        """`P1 = …` and `P2 = …` on the lines below an answer's own `=`."""
        if not self.value or self.value[0].strip() or not _CELL_NAME.fullmatch(name):
            return False
        return self._similar(name, self.steps.get(self.item or "", ()), 0.75) is None

    def _similar(self, name: str, known: Iterable[str], cutoff: float) -> str | None:
        self.lookups += 1
        return nearest(name, known, cutoff) if self.lookups <= NAME_LOOKUPS else None

    def finish(self) -> AnswerFile:
        words: dict[tuple[str, str], list[str]] = {}
        for item, step, number, lines in self.entries:
            text, earlier = "\n".join(lines).strip(), self.file.answers[item].get(step)
            if not earlier:
                self.file.answers[item][step], self.file.lines[item, step] = text, number
                words[item, step] = text.split()
            elif text and isinstance(earlier, str) and text.split() != words[item, step]:
                if (item, step) in self.written:  # whoever marks it sees both
                    self.file.answers[item][step] = f"{earlier}\n\n{text}"
                    continue
                twice = _(
                    "The step @name is given twice with different values, on lines @first and @second.",
                    name=Code(step),
                    first=self.file.lines[item, step],
                    second=number,
                )
                self.file.answers[item][step] = Unreadable(twice)
                self.file.report(number, twice)
        self.file.problems.sort(key=lambda problem: problem.line)
        return self.file


def _after_name(line: str) -> str:
    match = _ASSIGNMENT.fullmatch(line) or _BARE_NAME.fullmatch(line)
    return match[2] if match else ""


def _names(name: str, closest: str) -> dict[str, Code]:
    return {"name": Code(name), "closest": Code(closest)}
