"""Writing CSV and xlsx so that text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from fractions import Fraction
from typing import TypeAlias

from .phrases import number_text

Cell: TypeAlias = str | int | float | Fraction | None

_FORMULA_START = re.compile(r"(?!-\Z)\s*[=+\-@]|[\t\r]")  # Moodle writes a lone - for "none"


def _csv_cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return "'" + cell if _FORMULA_START.match(cell) else cell
    return "" if cell is None else number_text(cell)


def csv_text(rows: Iterable[Sequence[Cell]]) -> str:
    """Numbers get up to four decimals. Text that a spreadsheet would run gets an apostrophe."""
    lines = []
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(map(_csv_cell, row))  # with the default ending, a lone CR is quoted too
        lines.append(line.getvalue().removesuffix("\r\n") + "\n")
    return "".join(lines)


def csv_bytes(rows: Iterable[Sequence[Cell]]) -> bytes:
    """With a byte-order mark, without which Excel misreads Greek and Polish."""
    return csv_text(rows).encode("utf-8-sig", errors="replace")


def xlsx_bytes(sheets: Mapping[str, Iterable[Sequence[Cell]]]) -> bytes:
    """Each sheet's first row is its header. The same cells give the same bytes."""
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})
        bold, as_text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for down, row in enumerate(rows):
                for across, cell in enumerate(row):
                    if isinstance(cell, str):
                        sheet.write_string(down, across, cell, as_text if down else bold)
                    elif cell is not None:
                        sheet.write_number(down, across, float(number_text(cell)))
            sheet.freeze_panes(1, 1)
            sheet.autofit()
    return file.getvalue()


def table_bytes(rows: Iterable[Sequence[Cell]], suffix: str, sheet: str) -> bytes:
    """In the format that a file's suffix asks for."""
    return xlsx_bytes({sheet: rows}) if suffix.lower() == ".xlsx" else csv_bytes(rows)
