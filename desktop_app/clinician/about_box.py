"""The About box: the version, what NextDx is not, and every licence."""

from importlib import metadata, resources

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QIcon
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QGridLayout, QLabel, QPlainTextEdit, QWidget

from desktop_app.support.licences import licences


def app_icon() -> QIcon:
    return QIcon(str(resources.files("resources") / "icons" / "nextdx.svg"))


class AboutBox(QDialog):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("About NextDx")
        self.resize(780, 560)
        icon = QLabel()
        icon.setPixmap(app_icon().pixmap(88))
        summary = QLabel(
            f"<h2>NextDx {metadata.version('nextdx')}</h2>"
            "<p>Asks the most informative question next, and shows which diagnoses are likely. It works offline.</p>"
            "<p>NextDx has not been clinically validated and has no regulatory approval. "
            "Its probabilities are only as good as the cases behind the model. The clinician decides.</p>"
        )
        summary.setWordWrap(True)

        texts = licences()
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("Licence text")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.parts = QComboBox()
        self.parts.setAccessibleName("Part whose licence is shown")
        self.parts.currentTextChanged.connect(lambda part: self.text.setPlainText(texts[part]))
        self.parts.addItems(list(texts))
        caption = QLabel("&Licence of")
        caption.setBuddy(self.parts)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)

        layout = QGridLayout(self)
        layout.setContentsMargins(20, 20, 20, 20)
        layout.setSpacing(14)
        layout.setColumnStretch(1, 1)
        layout.addWidget(icon, 0, 0, Qt.AlignmentFlag.AlignTop)
        layout.addWidget(summary, 0, 1)
        layout.addWidget(caption, 1, 0)
        layout.addWidget(self.parts, 1, 1)
        layout.addWidget(self.text, 2, 0, 1, 2)
        layout.addWidget(buttons, 3, 0, 1, 2)


def show_about(parent: QWidget | None) -> None:
    box = AboutBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
