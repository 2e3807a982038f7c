import tomllib
from pathlib import Path

from PySide6.QtWidgets import QLabel, QWidget

from desktop_app.clinician.about_box import AboutBox, app_icon, show_about
from desktop_app.support.licences import licences

PROJECT = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text("utf-8"))["project"]


def test_the_box_gives_the_version_and_each_licence(qtbot):
    parent = QWidget()
    qtbot.addWidget(parent)
    show_about(parent)
    box = parent.findChild(AboutBox)
    words = " ".join(label.text() for label in box.findChildren(QLabel))
    assert f"NextDx {PROJECT['version']}" in words
    assert "has not been clinically validated" in words
    assert "The NextDx authors" in box.text.toPlainText()
    box.parts.setCurrentText("Qt")
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in box.text.toPlainText()


def test_licences_cover_indirect_requirements_and_no_tools():
    texts = {title.split()[0].lower(): text for title, text in licences().items()}
    assert {"numpy", "pyreadstat", "chardet", "pillow", "shiboken6", "python"} <= set(texts)
    assert {"jinja2", "lark", "rapidfuzz", "tabulate", "wcwidth", "tqdm", "xlsxwriter"} <= set(texts)
    assert "LGPL-3.0" in texts["pyside6_essentials"]
    assert "Version 2.1" in texts["libiconv"]
    assert not {"pytest", "openpyxl", "scikit-learn", "lxml", "pyxform"} & set(texts)
    assert {name for name, text in texts.items() if len(text) < 400} <= {"pyside6_essentials", "shiboken6"}


def test_the_icon_draws(qapp):
    image = app_icon().pixmap(64).toImage()
    assert (image.pixelColor(0, 0).alpha(), image.pixelColor(32, 32).alpha()) == (0, 255)
