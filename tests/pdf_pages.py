"""Reading printed pages back with PDFium, which has no part in making them."""

import pypdfium2

MARGIN = 19 / 25.4 * 72
FOOTER_TOP = 50


def page_texts(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return [
            " ".join(page.get_textpage().get_text_range().replace("\u200b", "").split()) for page in document
        ]


def page_size(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return tuple(map(round, document.get_page_size(0)))


def flaws(pdf):
    """Text that leaves the margins or runs into the footer."""
    found = []
    with pypdfium2.PdfDocument(pdf) as document:
        for number, page in enumerate(document, start=1):
            text = page.get_textpage()
            for left, bottom, right, top in map(text.get_rect, range(text.count_rects())):
                if left < MARGIN - 3 or right > page.get_width() - MARGIN + 3:
                    found.append(f"page {number} overflows at the side")
                if bottom < FOOTER_TOP + 7 and top > FOOTER_TOP:
                    found.append(f"page {number} overflows at the foot")
    return found
