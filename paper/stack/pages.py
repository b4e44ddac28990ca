"""What each page of a scan turns out to be."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...generator.documents.layout import Layout, PageCode, PrintedBox
from ...templates.text import Text, _

Picture: TypeAlias = NDArray[np.uint8]  # grey, from 0 for black

PIXELS_PER_MM = 7  # of a straightened page
MOST_SCAN_BYTES = 2_000_000_000
MOST_PAGES_IN_A_SCAN = 5000
MOST_PIXELS = 70_000_000  # of one page; A3 at 600 dpi has just under
LEAST_DPI = 100


class Source(NamedTuple):
    file: Path
    page: int  # from 1; 0 stands for the whole file


class Cause(StrEnum):
    """Why a page or a file is set aside."""

    BLANK = "blank"
    NO_CODE = "no_code"  # a foreign page, or one of ours whose codes cannot be read
    OTHER_RELEASE = "other_release"
    UNKNOWN_LAYOUT = "unknown_layout"  # printed from another copy of this release's folder
    SEVERAL_PAGES = "several_pages"  # in one picture
    NOT_ALIGNED = "not_aligned"
    TOO_COARSE = "too_coarse"
    UNREADABLE = "unreadable"
    TOO_LARGE = "too_large"


@dataclass(frozen=True)
class SetAside:
    source: Source
    cause: Cause
    preview: bytes = b""  # a JPEG, of a page that could be opened and is not blank
    release: str = ""  # the id in its code, if that is another release's


@dataclass(frozen=True)
class CutBox:
    box: PrintedBox
    pixels: Picture  # the box, and the reader's margin on each side
    has_ink_beside: bool  # or its frame was not found. Either way, a person must look at it
    is_framed: bool = True  # all the frames of its step were found where they should be


@dataclass(frozen=True)
class FoundPage:
    source: Source
    code: PageCode
    layout: Layout
    picture: Picture  # the whole page, upright and evenly lit
    boxes: list[CutBox]


def is_heic(file_name: str) -> bool:
    """An iPhone takes photos in this format by default, and Pillow cannot open it."""
    return file_name.lower().endswith((".heic", ".heif"))


def advice_on(cause: Cause, file_name: str) -> Text:
    """Says why a page or a file was set aside, and what to do about it."""
    match cause:
        case Cause.BLANK:
            return _("The page is blank.")
        case Cause.NO_CODE:
            return _("No page code could be read. If it is a page of this exam, scan it again.")
        case Cause.OTHER_RELEASE:
            return _("The page belongs to another release.")
        case Cause.UNKNOWN_LAYOUT:
            return _(
                "The page was printed from another copy of this release."
                " Copy the files in `private/layouts` from there."
            )
        case Cause.SEVERAL_PAGES:
            return _("The picture shows the codes of several pages. Scan each page alone.")
        case Cause.NOT_ALIGNED:
            return _(
                "The marks or the boxes are not where they should be. Scan the whole page again, lying flat."
            )
        case Cause.TOO_COARSE:
            return _("The picture is too coarse. Scan the page again at 200 dpi or more.")
        case Cause.UNREADABLE if is_heic(file_name):
            return _(
                "Stepmark cannot read HEIC photos. Convert it to JPEG, keep its name, and scan the JPEG."
                " To take JPEG photos on an iPhone, choose Settings, Camera, Formats, Most Compatible."
            )
        case Cause.UNREADABLE:
            return _("It cannot be read as a PDF, TIFF, PNG or JPEG. It may be damaged, or have a password.")
        case Cause.TOO_LARGE:
            return _(
                "It is too large. The limits are @size GB and @pages pages to a file,"
                " and @pixels million pixels to a page.",
                size=MOST_SCAN_BYTES // 10**9,
                pages=MOST_PAGES_IN_A_SCAN,
                pixels=MOST_PIXELS // 10**6,
            )
