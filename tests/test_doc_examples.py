"""Runs every Python example and every `nextdx` command of the user docs, on small files of the names they use."""

import csv
import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from core.files.project_file import Project, save_project
from core.tables.formats.spreadsheets import write_spreadsheet
from core.training.settings import TrainingSettings
from core.workflows.project import open_project
from desktop_app.cli.main import main
from resources.examples import EXAMPLES
from tests.core.tables.dictionary.odk import Odk, write_form

ROOT = Path(__file__).parents[1]
SKIN = next(example for example in EXAMPLES if example.name == "dermatology")
COLUMNS = ("age", "scaling", "family_history", "koebner_phenomenon", "polygonal_papules", "diagnosis")
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
FILE = re.compile(r"[\w./-]+\.(?:csv|xlsx|nextdx-project|nextdx)\b")
PLACEHOLDER = re.compile(r"\b(?:FILE|DATA|MODEL|PROJECT|OUT)\b")


def examples():
    for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))):
        for language, block in BLOCK.findall(page.read_text("utf-8")):
            commands = [line for line in block.replace("\\\n", " ").splitlines() if re.match(r"nextdx [a-z]+ ", line)]
            for text in [block] if language == "python" else commands:
                if not PLACEHOLDER.search(text):
                    yield pytest.param(text, id=f"{page.stem}: {text.splitlines()[0][:50]}")


def provide(path, target="diagnosis"):
    with SKIN.table.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["diagnosis"].lower().startswith(("psoriasis", "lichen"))]
    path.parent.mkdir(parents=True, exist_ok=True)
    if (ROOT / path).exists():
        shutil.copy(ROOT / path, path)
    elif path.suffix == ".nextdx":
        shutil.copy(SKIN.model, path)
    elif path.suffix == ".nextdx-project":
        provide(table := path.with_suffix(".csv"))
        project = Project(str(table), training=TrainingSettings(components=1))
        save_project(replace(project, plan=open_project(project).plan), path)
    elif "dictionary" in path.name:
        write_spreadsheet(path, [["Column", "Wording"], ["age", "How old?"]])
    elif "codebook" in path.name:
        write_spreadsheet(path, [["Variable", "Description", "Values"], ["scaling", "Scaling?", "0 = No; 1 = Some"]])
    else:
        start = 30 * len(list(Path().glob("*.csv")))  # other rows for each table
        write_spreadsheet(
            path, [[*COLUMNS[:-1], target], *([row[name] for name in COLUMNS] for row in rows[start : start + 60])]
        )


@pytest.mark.parametrize("text", list(examples()))
def test_an_example_runs(text, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NEXTDX_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("NEXTDX_SITE", str(tmp_path / "site"))
    written = re.findall(r" (?:-o|--shares) (\S+)", text)
    if "form.xlsx" in text:
        odk = Odk(write_form(tmp_path))
        write_spreadsheet(Path("export.csv"), odk.export(odk.submissions(100, consent="yes")))
    for name in set(FILE.findall(text)) - set(written):
        if not Path(name).exists():
            provide(Path(name), *re.findall(r"--target (\w+)", text))
    if text.startswith("nextdx "):
        assert main(shlex.split(text, comments=True)[1:]) == 0, capsys.readouterr().err
        assert all(Path(name).stat().st_size for name in written)
    else:
        exec(text, {})
