"""From simple HTML to printed pages. Lengths are CSS pixels on an A4 page, whatever the device."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from PySide6.QtCore import QBuffer, QEventLoop, QIODevice, QMarginsF, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QFontDatabase,
    QFontMetrics,
    QImage,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtWidgets import QApplication

from core.errors import FileError
from core.support.phrases import percent, plural, share
from core.support.storage import write_file
from desktop_app.support.theme import LIGHT

WIDTH, HEIGHT = 680, 990
"""The room for content on a page."""

_FOOTER = 28
_ROOM_FOR_ROWS = 50
_MARGIN_MM = 14
_FAMILIES = ["Segoe UI", "Helvetica Neue", "Noto Sans", "Liberation Sans", "DejaVu Sans"]


def _with_line_breaks(value: object) -> object:
    return Markup("<br>").join(value.splitlines()) if type(value) is str else value


_TEMPLATES = Environment(
    loader=PackageLoader("desktop_app.reports"),
    autoescape=True,
    finalize=_with_line_breaks,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals |= {"colours": LIGHT, "page_width": WIDTH, "percent": percent, "plural": plural, "share": share}


def render(template: str, **values: object) -> str:
    """Fills in a file of templates/. Every text is shown as typed."""
    return _TEMPLATES.get_template(template).render(values)


def ensure_application() -> None:
    """Qt lays out no text without an application and a font. This needs no display."""
    if QApplication.instance() is None:
        if sys.platform == "win32":  # where the usual platform needs no display, and the offscreen one has no fonts
            os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts")))
            QApplication(["nextdx"])
        else:
            QApplication(["nextdx", "-platform", "offscreen"])
    if not QFontMetrics(_font(12)).inFont("a"):
        import matplotlib

        for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"):
            QFontDatabase.addApplicationFont(str(Path(matplotlib.get_data_path(), "fonts", "ttf", name)))


def lay_out(body: str, pictures: Mapping[str, bytes] | None = None, zoom: float = 1) -> QTextDocument:
    """`pictures` are PNG files, which the body names as in `<img src="name" width="680">`."""
    ensure_application()
    QEventLoop()  # gives a job's thread the dispatcher that the layout's timers ask for
    document = QTextDocument()
    document.setDefaultFont(_font(12))
    document.setDefaultStyleSheet(render("page.css"))
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(0)
    document.setHtml(body)
    for name, picture in (pictures or {}).items():
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), QImage.fromData(picture))
    document.setPageSize(QSizeF(WIDTH, HEIGHT) / zoom)
    return document


def write_pdf(
    path: Path, body: str, title: str, pictures: Mapping[str, bytes] | None = None, private: bool = False
) -> None:
    document = lay_out(body, pictures)
    _keep_headings_with_their_matter(document)
    save_document(document, path, title, title, private)


def _keep_headings_with_their_matter(document: QTextDocument) -> None:
    """Qt would leave a heading at the foot of a page, and its chart on the next."""
    area, block = document.documentLayout().blockBoundingRect, document.begin()
    while block.isValid():
        if block.blockFormat().headingLevel():
            following = (block, block.next(), block.next().next())
            foot = max(area(each).bottom() for each in following) + _ROOM_FOR_ROWS
            if foot // HEIGHT > area(block).top() // HEIGHT:
                style = block.blockFormat()
                style.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
                QTextCursor(block).setBlockFormat(style)
                document.setPageSize(document.pageSize())  # lays all out anew, where an edit would leave gaps
        block = block.next()


def save_document(document: QTextDocument, path: Path, title: str, footer: str, private: bool = False) -> None:
    # Through memory, because Qt does not report a failed write.
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("NextDx")
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    paint_document(document, writer, footer)
    write_file(path, bytes(buffer.data().data()), private)


def paint_document(document: QTextDocument, device: QPagedPaintDevice, footer: str) -> None:
    """Each page is scaled to fit the device's paper."""
    device.setPageMargins(QMarginsF(*[_MARGIN_MM] * 4), QPageLayout.Unit.Millimeter)
    painter = QPainter()
    if not painter.begin(device):
        raise FileError("The page could not be printed. Check the printer, or save it as a PDF.")
    try:
        scale = min(device.width() / WIDTH, device.height() / (HEIGHT + _FOOTER))
        painter.translate((device.width() - scale * WIDTH) / 2, 0)
        painter.scale(scale, scale)
        for page in range(document.pageCount()):
            if page:
                device.newPage()
            _paint_page(painter, document, page)
            _paint_footer(painter, footer, f"Page {page + 1} of {document.pageCount()}")
    finally:
        painter.end()


def _paint_page(painter: QPainter, document: QTextDocument, page: int) -> None:
    context, size = QAbstractTextDocumentLayout.PaintContext(), document.pageSize()
    area = QRectF(0, page * size.height(), size.width(), size.height())
    palette = QPalette()
    palette.setColor(QPalette.ColorRole.Text, QColor(LIGHT.text))  # paper is white in a dark theme too
    context.palette, context.clip = palette, area
    painter.save()
    painter.scale(WIDTH / size.width(), WIDTH / size.width())
    painter.translate(0, -area.top())
    painter.setClipRect(area)
    document.documentLayout().draw(painter, context)
    painter.restore()


def _paint_footer(painter: QPainter, text: str, numbering: str) -> None:
    area = QRectF(0, HEIGHT, WIDTH, _FOOTER)
    painter.setFont(_font(10))
    painter.setPen(QColor(LIGHT.muted))
    text = painter.fontMetrics().elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, WIDTH - 100)
    painter.drawText(area, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignLeft, text)
    painter.drawText(area, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight, numbering)


def _font(pixels: int) -> QFont:
    font = QFont(_FAMILIES)
    font.setStyleHint(QFont.StyleHint.SansSerif)
    font.setPixelSize(pixels)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setFeature(QFont.Tag("liga"), 0)  # or a search of the PDF for "fibrosis" meets "ﬁbrosis"
    return font
