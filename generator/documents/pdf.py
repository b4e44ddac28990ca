"""A student's documents as PDF, through Typst."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from ...support.errors import InputError, StepmarkError, unknown
from ...templates import paper
from .answer_boxes import STUDENT_NUMBER_BOXES, answer_boxes, key_entry
from .layout import MARK_RADII, mark_centres
from .pages import Heading, SheetItem, with_fault_located
from .working import remarks, worked

PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}  # in millimetres
# Past Latin, Greek, Cyrillic and the signs of mathematics, Typst's own fonts have next to nothing.
_OTHER_SCRIPTS = re.compile("[\u0530-\u1cff\u2e80-\ud7ff\uf900-\U0001d3ff\U0001d800-\U0010ffff]")

_compiling = threading.Lock()  # a compiler takes one document at a time


@dataclass(frozen=True)
class Printing:
    variant: str
    paper: str = "a4"
    anonymous: bool = False  # the student writes their own name
    duplex: bool = False  # padded to an even number of pages
    is_exam: bool = False  # sat in a hall, so no file is handed in
    is_scanned: bool = True  # or else it is only for reading, and has no codes or marks

    def __post_init__(self) -> None:
        if self.paper not in PAPERS:
            raise InputError(unknown("paper size", self.paper, PAPERS), place="--paper")

    @property
    def size(self) -> tuple[float, float]:
        return PAPERS[self.paper]


@dataclass(frozen=True)
class Document:
    """`kind` names a template of `templates/paper`, which gets the items and the context."""

    kind: str
    heading: Heading
    printing: Printing
    items: Sequence[SheetItem]
    context: dict[str, Any] | None = None

    def source(self, part: slice = slice(None)) -> str:
        return paper.typst_source(
            self.kind,
            self.heading.language,
            heading=self.heading,
            printing=self.printing,
            items=self.items[part],
            worked=worked,
            remarks=remarks,
            answer_boxes=answer_boxes,
            student_number_boxes=STUDENT_NUMBER_BOXES,
            mark_centres=mark_centres,
            mark_radii=MARK_RADII,
            key_entry=key_entry,
            **self.context or {},
        )

    def pdf(self) -> bytes:
        import typst

        try:
            keys = [item.key for item in self.items]
            return with_fault_located(keys, lambda part: _compiled(self.source(part)))
        except typst.TypstError as error:
            raise StepmarkError(f"the {self.kind} cannot be typeset: {error.message}") from error


@cache
def _compiler(with_system_fonts: bool) -> Any:
    import typst

    return typst.Compiler(root=paper.FOLDER, font_paths=typst.Fonts(include_system_fonts=with_system_fonts))


def _compiled(source: str) -> bytes:
    # The system's fonts are slow to find and differ between machines, so they are a last resort.
    compiler = _compiler(with_system_fonts=bool(_OTHER_SCRIPTS.search(source)))
    with _compiling:
        return compiler.compile(source.encode(), format="pdf", pdf_tags=False)
