"""Answers that are marked by whether they work."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from ....templates.language import Language
from ....templates.notations.notation import Notation
from ....templates.text import Code, Text, _
from ..reading.base import Conventions, Reading, Shape, Unreadable
from ..reading.gaps import gap_notes
from .base import Export, Handwriting, Inputs, Kind


@dataclass(frozen=True)
class Open(Kind):
    """Any value of the inner kind that works. `objection` says why a value does not, or returns None."""

    is_open: ClassVar[bool] = True
    has_many_forms: ClassVar[bool] = True
    export: ClassVar[Export] = Export.NONE
    inner: Kind
    objection: Callable[[Any], Text | str | None]

    @property
    def as_typed(self) -> Kind:
        return self.inner

    def read(self, text: str, shape: Shape, conventions: Conventions) -> Reading:
        reading = self.inner.read(text, shape, conventions)
        if reading.gaps:  # it works as a whole or not at all
            raise Unreadable(gap_notes(reading, shape)[0])
        return reading

    def expectation(self, shape: Shape) -> Text:
        return self.inner.expectation(shape)

    def typed_cell(self, cell: Any, decimals: int | None, language: Language) -> str:
        return self.inner.typed_cell(cell, decimals, language)

    def typed(self, cells: list[Any], shape: Shape, decimals: int | None, language: Language) -> str:
        return self.inner.typed(cells, shape, decimals, language)

    def key_pieces(self, cells: list[Any], shape: Shape, decimals: int | None, write: Notation) -> list[str]:
        example = Code(self.typed(cells, shape, None, write.language))
        return [write.text(_("One answer that works is @example.", example=example))]

    def is_same(self, typed: Any, cell: Any) -> bool:
        return self.inner.is_same(typed, cell)

    def inputs(self, shape: Shape) -> Inputs:
        return self.inner.inputs(shape)

    def handwriting(self, shape: Shape, decimals: int | None) -> Handwriting:
        return self.inner.handwriting(shape, decimals)

    def json_name(self, shape: Shape) -> str:
        return self.inner.json_name(shape)

    def json_cell(self, cell: Any) -> Any:
        return self.inner.json_cell(cell)

    def cell_from_json(self, stored: Any) -> Any:
        return self.inner.cell_from_json(stored)
