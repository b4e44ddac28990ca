"""The font of a page's mathematics: parts of STIX Two Math, which the ziamath package carries.

A browser stretches root signs and brackets only with a font made for it, and many machines have none.
"""

import re
import threading
import unicodedata
from base64 import b64encode
from functools import cache, lru_cache
from html import unescape
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path
from string import ascii_letters, ascii_lowercase, digits
from typing import Any


def _between(first: int, last: int) -> str:
    return "".join(map(chr, range(first, last + 1)))


# A browser sets a lone letter in italics by drawing another character in its place.
_ITALICS = {
    unicodedata.normalize("NFKC", italic): italic
    for italic in reversed(_between(0x1D434, 0x1D467) + "ℎ" + _between(0x1D6E2, 0x1D71B))
} | dict(zip("ϴϵϑϰϕϱϖ", "𝛳𝜖𝜗𝜘𝜙𝜚𝜛"))
_ALWAYS = frozenset(
    digits + " \xa0.,:;+−-·×/*=≈<>≤≥±()[]{}|‖√∑′″⊤^¯…←" + "".join(map(_ITALICS.__getitem__, ascii_letters))
)
# Making a font takes as long as making fifty pages. These go in whole, so that pages share a few fonts.
_GROUPS = frozenset(ascii_lowercase), frozenset(_between(0x1D6FC, 0x1D71B) + _ITALICS["Δ"])
# Latin, accents, Greek, punctuation, arrows, operators, brackets, and bold, italic, script and open letters.
_SERVED = (0x20, 0x17F), (0x2C6, 0x3F5), (0x2010, 0x2138), (0x2190, 0x230B), (0x27E6, 0x27FF)
_SERVED += (0x1D400, 0x1D4B5), (0x1D538, 0x1D551), (0x1D6A8, 0x1D755), (0x1D7CE, 0x1D7D7)

_TOKEN = re.compile(r"<(m(?:i|o|text|n class)[^>]*>[^<]+)")
_one_at_a_time = threading.Lock()  # or a whole class that arrives together would each make the font


def _font(characters: frozenset[str], flavor: str) -> bytes:
    import uharfbuzz
    from fontTools.ttLib import TTFont

    harfbuzz: Any = uharfbuzz  # it has no type hints
    wanted = harfbuzz.SubsetInput()
    wanted.flags = harfbuzz.SubsetFlags.NO_HINTING
    wanted.unicode_set.set(harfbuzz.Set(map(ord, characters)))
    # The copyright and the licence, which must go with every copy.
    wanted.name_id_set.set(harfbuzz.Set([0, 13]))
    for table in (b"GDEF", b"GPOS", b"GSUB"):  # no page needs them
        wanted.drop_table_tag_set.add(int.from_bytes(table))
    source = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
    part = harfbuzz.subset(harfbuzz.Face(harfbuzz.Blob(Path(str(source)).read_bytes())), wanted)
    with TTFont(BytesIO(part.blob.data), recalcBBoxes=False, recalcTimestamp=False) as font:
        font.flavor, file = flavor, BytesIO()
        font.save(file)
    return file.getvalue()


@cache
def served_font() -> bytes:
    """For all of the server's pages, some of which fetch more mathematics after they load.

    As WOFF2 it would be a quarter smaller, but the first student would wait a second for it.
    """
    return _font(_ALWAYS.union(*(_between(*each) for each in _SERVED)), "woff")


@lru_cache(maxsize=4096)
def _needs(token: str) -> frozenset[str]:
    """What a MathML token is drawn with, beyond what every page has."""
    tag, _, text = token.partition(">")
    text = unescape(text)
    is_italic = tag.startswith("mi") and "normal" not in tag
    drawn = frozenset(_ITALICS.get(text, text) if is_italic else text)
    return drawn.union(*(group for group in _GROUPS if group & drawn)) - _ALWAYS


@lru_cache(maxsize=256)
def _style(extra: frozenset[str]) -> str:
    data = b64encode(_font(_ALWAYS | extra, "woff2")).decode()
    source = f"url(data:font/woff2;base64,{data})"
    return f'<style>@font-face {{ font-family: "Stepmark Maths"; src: {source}; }}</style>'


def embedded_font(html: str) -> str:
    """A style element with the part of the font that `html` needs, if it has mathematics."""
    if "<math" not in html:
        return ""
    extra = frozenset[str]().union(*map(_needs, set(_TOKEN.findall(html))))
    with _one_at_a_time:
        return _style(extra)
