from argparse import ArgumentParser
from dataclasses import fields

import core
from core.tables.table import ReadOptions
from desktop_app.cli.main import main
from desktop_app.cli.table_flags import add_data, read_options
from tests.core.tables.samples import write
from tests.core.tables.shapes.test_reshaping import frequencies


def options(flags):
    add_data(parser := ArgumentParser())
    return read_options(parser.parse_args(["cases.csv", *flags.split()]))


def test_every_option_has_a_flag():
    given = options(
        "--sheet S --header-row 0 --header-rows 2 --separator tab --encoding cp1250 --decimal , --number-twins "
        "--where a=1 --case-column k --finding-column f --value-column none --visits last --slots s* --slots t "
        "--count-column n --fill-down none"
    )
    assert options("") == ReadOptions()
    assert all(
        getattr(given, field.name) != field.default for field in fields(ReadOptions) if field.name != "every_digit"
    )
    assert (given.slots, given.fill_down, given.value_column) == (("s*", "t"), (), "")


def test_an_unsafe_shape_stops_training_until_its_flag_is_given(tmp_path, capsys):
    rows = frequencies("ile")
    command = ["train", str(write(tmp_path, rows)), "--target", "diagnosis", "-o", str(tmp_path / "m.nextdx")]
    assert main(command) != 0 and '--count-column "ile"' in capsys.readouterr().err
    assert main([*command, "--count-column", "ile", "--components", "1", "--uncalibrated", "--folds", "2"]) == 0
    assert core.load(tmp_path / "m.nextdx").training.cases == sum(row[-1] for row in rows[1:])
