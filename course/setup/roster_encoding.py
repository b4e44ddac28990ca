"""The encoding of an uploaded roster that is not Unicode. Its bytes cannot tell, so the user chooses."""

from contextlib import suppress

from ...support.errors import InputError
from ...support.tables import parse_table
from ...support.text_files import decode
from ...templates.text import _
from ..people.roster import CODE_PAGES, PEOPLE_COLUMNS, unknown_headers

ALPHABETS = dict(zip(CODE_PAGES, (_("Western European"), _("Greek"), _("Central European")), strict=True))
SAMPLE_LINES, SAMPLE_LENGTH = 2, 120


def readings(data: bytes) -> dict[str, str]:
    """The text in each code page that it can have. Empty for Unicode and for a workbook."""
    found = {}
    for code_page in () if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")) else CODE_PAGES:
        with suppress(InputError):
            text, encoding = decode(data, code_page)
            if encoding != code_page:
                return {}
            found[code_page] = text
    return found


def sample_lines(text: str) -> list[str]:
    """The first lines on which the code pages differ."""
    return [line[:SAMPLE_LENGTH] for line in text.splitlines() if not line.isascii()][:SAMPLE_LINES]


def as_unicode(text: str) -> bytes:
    """The roster is saved so, since commands read it again without being told. Excel needs the mark."""
    return text.encode("utf-8-sig")


def has_readable_headers(text: str) -> bool:
    """If not, the column of ids may have been missed, and the emails taken for ids."""
    try:
        return all(map(str.isascii, unknown_headers(parse_table(as_unicode(text), PEOPLE_COLUMNS, ["id"]))))
    except InputError:
        return False
