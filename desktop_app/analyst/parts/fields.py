"""Inputs that report only what the analyst does, so that filling them in never counts as an edit."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from desktop_app.widgets.text import Text, caption


class Choice(QComboBox):
    def __init__(self, name: str, chosen: Callable[[Any], object]) -> None:
        super().__init__()
        self._values: list[Any] = []
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(16)
        self.setMinimumContentsLength(10)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.activated.connect(lambda place: chosen(self._values[place]))

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()]

    def offer(self, options: Iterable[tuple[Any, str]], current: object) -> None:
        """Options are (value, label)."""
        pairs = list(options)
        self._values = [value for value, _ in pairs]
        self.clear()
        self.addItems([label for _, label in pairs])
        self.setCurrentIndex(self._values.index(current) if current in self._values else -1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a setting must not change it


class LineField(QLineEdit):
    """Reports its text on Enter, or when the focus leaves, if it was changed."""

    def __init__(self, name: str, entered: Callable[[str], object], hint: str = "") -> None:
        super().__init__()
        self._entered = entered
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)
        self.setAcceptDrops(False)  # a dropped file is the window's
        self.editingFinished.connect(self.commit)

    def fill(self, text: str) -> None:
        """What the analyst is still typing is left alone."""
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def commit(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._entered(self.text().strip())


class Paragraph(QPlainTextEdit):
    """Reports every change."""

    def __init__(self, name: str, changed: Callable[[str], object], hint: str) -> None:
        super().__init__(placeholderText=hint, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        self.setMinimumHeight(2 * self.fontMetrics().height() + 8)
        self.textChanged.connect(lambda: changed(self.toPlainText().strip()))

    def fill(self, text: str) -> None:
        if text != self.toPlainText().strip():
            with QSignalBlocker(self):
                self.setPlainText(text)

    def sizeHint(self) -> QSize:
        return QSize(0, self.minimumHeight())


class Count(QSpinBox):
    def __init__(self, name: str, least: int, most: int, changed: Callable[[int], object], least_is: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setRange(least, most)
        self.setSpecialValueText(least_is)
        self.setKeyboardTracking(False)
        self.valueChanged.connect(lambda value: changed(value))

    def fill(self, value: int) -> None:
        with QSignalBlocker(self):
            self.setValue(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def tick_box(text: str, toggled: Callable[[bool], object]) -> QCheckBox:
    box = QCheckBox(caption(text))
    box.clicked.connect(lambda: toggled(box.isChecked()))
    return box


def form(*fields: QWidget, stacked: bool = False) -> QFormLayout:
    """Each field is labelled with its accessible name, at its left or else above it."""
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(12)
    layout.setVerticalSpacing(5 if stacked else 8)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft)
    if stacked:
        layout.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
    for field in fields:
        layout.addRow(Text(field.accessibleName(), "muted", wrap=False), field)
    return layout


def commit_typing(window: QWidget) -> None:
    """Buttons and shortcuts take no focus, so a field that is being typed in would not hear of them."""
    focused = window.focusWidget()
    if focused:
        focused.clearFocus()
    for entry in window.findChildren(LineField):
        entry.commit()
    if focused:
        focused.setFocus()
