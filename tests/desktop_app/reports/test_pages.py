import os
import subprocess
import sys

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage

from core.errors import FileError
from desktop_app.reports import pages
from desktop_app.reports.pages import write_pdf


def table(*arguments):
    return pages._TEMPLATES.get_template("parts.html").module.table(*arguments)


def page_texts(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def test_a_long_table_runs_over_numbered_pages_and_loses_no_row(qapp, tmp_path):
    rows = [(f"row{number}x", "<i>as typed</i>") for number in range(120)]
    write_pdf(tmp_path / "report.pdf", table(rows, ("Diagnosis", "Note"), (30,)), "A & B")
    pages = page_texts(tmp_path / "report.pdf")
    assert len(pages) > 1
    for number, page in enumerate(pages, 1):
        assert all(text in page for text in ("Diagnosis", "<i>as typed</i>", "A & B", f"Page {number} of {len(pages)}"))
    assert [" ".join(pages).count(name) for name, _ in rows] == [1] * 120


def test_pictures_are_embedded_but_a_users_text_loads_none(qapp, tmp_path):
    image, buffer = QImage(40, 20, QImage.Format.Format_RGB32), QBuffer()
    image.fill(0x336699)
    image.save(buffer, "PNG")
    tag, pictures = '<img src="chart" width="200">', {"chart": bytes(buffer.data().data())}
    for body, expected in ((tag, 1), (table([[tag]]), 0)):
        write_pdf(tmp_path / "report.pdf", body, "Report", pictures)
        assert len(PdfReader(tmp_path / "report.pdf").pages[0].images) == expected


def test_a_folder_that_is_gone_is_a_clear_error(qapp, tmp_path):
    with pytest.raises(FileError, match="could not be saved"):
        write_pdf(tmp_path / "gone" / "report.pdf", "text", "Report")


def test_no_display_and_no_installed_font_are_needed(tmp_path):
    (tmp_path / "fonts.conf").write_text("<fontconfig/>", encoding="utf-8")
    environment = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    script = (
        "import sys, pathlib, desktop_app.reports.pages as p; p.write_pdf(pathlib.Path(sys.argv[1]), 'Fièvre', 'R')"
    )
    subprocess.run(
        [sys.executable, "-c", script, tmp_path / "report.pdf"],
        env=environment | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")},
        check=True,
    )
    assert "Fièvre" in page_texts(tmp_path / "report.pdf")[0]
