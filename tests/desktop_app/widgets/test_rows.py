from desktop_app.widgets.rows import Cell, Heading, Rows


def test_a_column_is_never_narrower_than_its_heading(qtbot):
    rows = Rows("Reasons", [Heading("Finding"), Heading("In this\ndiagnosis", 2)], lambda item: [Cell(item), Cell("")])
    qtbot.addWidget(rows)
    rows.fill(["Cough"])
    assert rows.columnWidth(1) > rows.horizontalHeader().fontMetrics().horizontalAdvance("diagnosis")
