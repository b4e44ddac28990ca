"""Entering a synthetic student's answers into an exported question, going by what its page says."""

import re
from collections import Counter
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from common import ENGLISH
from lms_targets import READERS

from stepmark import api
from stepmark.course.assignments.assignment_file import read_assignment
from stepmark.exercises.authoring import kinds
from stepmark.exercises.library import Library
from stepmark.generator.variants import personal_seed
from stepmark.grader.reading import Conventions, read

SECRET = "a secret for tests only"


class Export:
    """An assignment exported and read back, with each question's key drawn again from the secret."""

    def __init__(self, folder, toml, to, variants=1):
        self.source, self.file, self.to = Path(folder, "week.toml"), Path(folder, f"{to}.out"), to
        self.source.write_text(toml, encoding="utf-8")
        secret = Path(folder, "secret.txt")
        secret.write_text(SECRET)
        self.result = api.export(self.source, self.file, to=to, variants=variants, secret_file=secret, jobs=1)
        self.notes = "\n".join(self.result.notes)
        self.questions = READERS[to](self.file)
        assert len(self.questions) == self.result.questions

    def sittings(self):
        assignment, seen = read_assignment(self.source), Counter()
        for question in self.questions:
            seen[question.group] += 1
            label = f"{question.group} {seen[question.group]}" if self.to == "qti21" else question.name
            name, number, step = re.fullmatch(r"(.*) (\d+)(?:: (\w+))?", label).groups()
            item = next(each for each in assignment.exercise if each.name == name)
            seed = personal_seed(SECRET, assignment.title, "export", str(int(number)), name)
            yield Sitting(question, assignment.draw(item, Library(self.source.parent), seed), step)


class Sitting:
    def __init__(self, question, item, only_step):
        self.question, self.item, self.key, self.is_single = question, item, item.key, bool(only_step)
        self.steps = [
            self.key.as_asked(at)
            for at in self.key.asked
            if type(self.key.steps[at].kind) is not kinds.Open
            and only_step in (None, self.key.steps[at].name)
        ]

    def entered(self, answers):
        """Per box, from the text that would stand in an answer file. The page must be in English."""
        leads, options, entries = self.question.leads, self.question.options, []
        for step in self.steps:
            text, lead = answers[step.name], leads[len(entries)]
            if type(step.kind) is kinds.Symbolic:
                count = 1 if self.is_single else 3
                cells = [_value_at(text, step, each) for each in leads[len(entries) :][:count]]
                cells = [_as_told(cell, lead) for cell in cells]
            else:
                cells = re.findall(r"[^\s,;\[\]{}]+", text)
                if type(step.kind) in (kinds.Real, kinds.Whole):
                    cells = [_as_told(cell, lead) for cell in _cells_asked(cells, step, lead)]
            for cell in [cells or ["None of these"]] if type(step.kind) is kinds.Members else cells:
                shown = [each.partition(".")[0].replace("−", "-") for each in options[len(entries)]]
                picks = cell if isinstance(cell, list) else [cell]
                entries.append([shown.index(pick) for pick in picks] if shown else cell)
        assert len(entries) == len(options)
        return entries

    def right(self):
        return self.entered(self.key.answers(ENGLISH))

    def spoilt(self):
        """The key's entries with each box wrong in turn: five units off, another digit or another option."""
        right = self.right()
        for at, (entry, options) in enumerate(zip(right, self.question.options)):
            if options:
                wrongs = [[(entry[0] + 1) % len(options)]] if len(entry) == 1 else [entry[1:]]
            elif "." in entry:
                units = Decimal(5).scaleb(Decimal(entry).as_tuple().exponent)
                wrongs = [f"{Decimal(entry) + units:f}", f"{Decimal(entry) - units:f}"]
            else:
                wrongs = [entry[:-1] + ("1" if entry[-1] == "0" else "0")]
            for wrong in wrongs:
                yield [*right[:at], wrong, *right[at + 1 :]]


def _cells_asked(cells, step, lead):
    if place := re.search(r"only the entry in row (\d+), column (\d+)", lead):
        return [cells[(int(place[1]) - 1) * step.shape[1] + int(place[2]) - 1]]
    place = re.search(r"only entry (\d+)", lead)
    return [cells[int(place[1]) - 1]] if place else cells


def _as_told(number, lead):
    factor, decimals = (
        re.search(r"Multiply your result by (\d+)", lead),
        re.findall(r"to (\d) decimals \(±", lead),
    )
    scaled = Decimal(number) * int(factor[1] if factor else 1)
    return (
        f"{scaled.quantize(Decimal(1).scaleb(-int(decimals[-1])), ROUND_HALF_UP):f}" if decimals else number
    )


def _value_at(text, step, lead):
    place = re.findall(r"At ([^:]*):", lead)[-1].replace("−", "-")
    point = dict(zip(step.kind.domains, map(float, re.findall(r"=[ {]*(-?[\d.]+)", place)), strict=True))
    assert all(low <= point[name] <= high for name, (low, high) in step.kind.domains.items())
    return float(read(text, step.kind, (), Conventions(ENGLISH)).cells[0](**point))
