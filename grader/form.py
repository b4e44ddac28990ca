"""The answer form: what reading a student's text needs, and nothing that their sheet does not print."""

import html
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..exercises.authoring import kinds
from ..exercises.authoring.steps import Step
from ..support.errors import InputError
from ..templates.language import Language, language_for
from ..templates.notations.plain import plain_text
from ..templates.text import Code, Text
from .reading import Conventions

FORMAT_VERSION = 1
_IN_SHEET = re.compile(r'<data id="answer-form" value="([^"]*)"')


@dataclass(frozen=True)
class Form:
    student: str
    release: str
    conventions: Conventions
    items: Mapping[str, Sequence[Step]]  # steps without values


def answer_form(heading: Any, items: Sequence[Any]) -> str:
    """The form as JSON, from a sheet's heading and items."""
    return json.dumps(
        {
            "version": FORMAT_VERSION,
            "student": heading.student_id,
            "release": heading.release,
            "language": heading.language.code,
            "evaluated": items[0].rules.evaluated,
            "items": {
                item.name: [
                    [each.step.name, each.step.shape, *_kind_json(each.step.kind.as_typed, heading.language)]
                    for each in item.questions
                ]
                for item in items
            },
        },
        ensure_ascii=False,
        separators=(",", ":"),
    )


def _kind_json(kind: kinds.Kind, language: Language) -> list[Any]:
    match kind:
        case kinds.Choice():
            return ["choice", _wordings(kind.options, language)]
        case kinds.Members():
            return ["set", kind.count, _wordings(kind.options, language)]
        case kinds.Index() | kinds.State():
            return ["index" if type(kind) is kinds.Index else "state", list(map(int, kind.allowed))]
        case kinds.Digits():
            return ["digits", int(kind.base), kind.length and int(kind.length)]
        case kinds.Symbolic():
            return ["formula", list(kind.domains)]
    return ["real" if type(kind) is kinds.Real else "whole"]


def _wordings(options: Sequence[kinds.Option], language: Language) -> list[str]:
    """Without the explanations, which would tell the right option."""
    return [plain_text(language).text(option.text) for option in options]


def _options(wordings: list[str]) -> tuple[kinds.Option, ...]:
    return tuple(kinds.Option(Text("@wording", {"wording": Code(str(each))})) for each in wordings)


_KINDS = {
    "real": kinds.Real,
    "whole": kinds.Whole,
    "index": lambda allowed: kinds.Index(tuple(allowed)),
    "state": lambda allowed: kinds.State(tuple(allowed)),
    "digits": kinds.Digits,
    "choice": lambda wordings: kinds.Choice(_options(wordings)),
    "set": lambda count, wordings: kinds.Members(count, _options(wordings)),
    "formula": lambda names: kinds.Symbolic(dict.fromkeys(names, (0.0, 1.0))),
}


def form_in_sheet(page: str) -> Form | None:
    found = _IN_SHEET.search(page)
    return read_form(html.unescape(found[1])) if found else None


def read_form(text: str) -> Form:
    try:
        stored = json.loads(text)
        if stored["version"] > FORMAT_VERSION:
            raise InputError("comes from a newer Stepmark; upgrade to use it")
        items = {
            item: [
                Step(name, "", "", _KINDS[kind](*details), tuple(shape), [], 0, None, [])
                for name, shape, kind, *details in steps
            ]
            for item, steps in stored["items"].items()
        }
        conventions = Conventions(language_for(stored["language"]), stored["evaluated"])
        return Form(str(stored["student"]), str(stored["release"]), conventions, items)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, OSError):
        raise InputError("has been changed; use the sheet as it was handed out") from None
