"""A sheet that can be scanned: its layout is read from Typst's PDF, and then each page gets its codes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .answer_boxes import STUDENT_NUMBER_BOXES, answer_boxes
from .layout import CODE_SIDE, MM, STUDENT_NUMBER, Layout, PageCode, PrintedBox, code_corners
from .pdf import Document
from .typst_pdf import FONT, TypstPdf

_BOXES_LINK = re.compile(rb"box:(\d+)\.(\d+)\.(\d+)")  # the item, the step and the first cell
_DARK_DOTS = re.compile(b"\0+")


@dataclass(frozen=True)
class PrintedSheet:
    layout: Layout
    uncoded: bytes  # the PDF from Typst, which many copies can share
    is_scanned: bool = True

    def coded(self, copy: int = 0) -> bytes:
        layout = self.layout
        if not self.is_scanned:
            return TypstPdf(self.uncoded).stamped([b""] * layout.pages)  # this also removes the boxes' links
        codes = (PageCode(layout.release, layout.id, copy, page) for page in range(1, layout.pages + 1))
        return TypstPdf(self.uncoded).stamped([_stamp(code, layout) for code in codes])


def typeset_sheet(document: Document, release_id: str, sheet: int) -> PrintedSheet:
    uncoded = document.pdf()
    pdf = TypstPdf(uncoded)
    width, height = (round(side * MM, 2) for side in document.printing.size)
    boxes = tuple(_boxes(document, pdf, height))
    layout = Layout(release_id, document.heading.student_id, sheet, width, height, len(pdf), boxes)
    return PrintedSheet(layout, uncoded, document.printing.is_scanned)


def _boxes(document: Document, pdf: TypstPdf, height: float) -> Iterator[PrintedBox]:
    for page, address, left, top in pdf.links():
        if not (found := _BOXES_LINK.fullmatch(address)):
            continue
        item_at, step_at, first = map(int, found.groups())
        if item_at:
            item = document.items[item_at - 1]
            question = item.questions[step_at - 1]
            names, form = (item.name, question.step.name), answer_boxes(question)
        else:
            names, form = ("", STUDENT_NUMBER), STUDENT_NUMBER_BOXES
        for cell, rect in enumerate(form.rects(left, height - top), start=first):
            yield PrintedBox(*names, cell, form.kind, page, rect)


def _stamp(code: PageCode, layout: Layout) -> bytes:
    corners = [
        (x * MM, layout.height - y * MM) for x, y in code_corners(layout.width / MM, layout.height / MM)
    ]
    drawing = b"".join(_qr_code(code.text(corner), *at) for corner, at in enumerate(corners))
    if code.copy:
        left, top = corners[1]
        place = (left + (CODE_SIDE + 4) * MM, top - 3 * MM)
        drawing += b"BT %s 9 Tf %.2f %.2f Td (#%d) Tj ET" % (FONT, *place, code.copy)
    return drawing


def _qr_code(text: str, left: float, top: float) -> bytes:
    """As rectangles, since a viewer or a printer would blur a picture of so few dots."""
    import zxingcpp

    image = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode, ec_level="Q").to_image()
    dots = memoryview(image)  # pyright: ignore[reportArgumentType]
    side, blank = len(dots), 4  # dots, with a blank border
    dot = CODE_SIDE * MM / (side - 2 * blank)
    runs = (run.span() for run in _DARK_DOTS.finditer(dots.tobytes()))
    shapes = b"".join(b"%d %d %d 1 re " % (start % side, start // side, end - start) for start, end in runs)
    return b"q %.4f 0 0 %.4f %.2f %.2f cm %sf Q\n" % (
        dot,
        -dot,
        left - blank * dot,
        top + blank * dot,
        shapes,
    )
