"""Results go to standard output; progress and remarks go to standard error."""

import json
import os
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from unicodedata import combining, east_asian_width

from core.errors import FileError
from core.progress import Cancelled, Progress, Update
from core.support.storage import replacing

# A label from a file must not be able to steer the terminal.
_CONTROLS = dict.fromkeys([*range(10), *range(11, 32), *range(127, 160)], " ")
_STATUS_WIDTH = 60
_QUIET_SECONDS = 1


def show(*lines: str) -> None:
    try:
        print("\n".join(lines).translate(_CONTROLS), flush=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FileError(f"The result could not be written: {error.strerror}. Send it somewhere else.") from error


def show_json(result: object) -> None:
    """In ASCII, which survives every console and pipe."""
    show(json.dumps(result, indent=2))


def tell(*remarks: str) -> None:
    for remark in remarks:
        with suppress(OSError):  # nobody listening is no reason to lose the work
            print(_erasure() + remark.translate(_CONTROLS), file=sys.stderr, flush=True)


def columns(rows: Iterable[Sequence[str]]) -> list[str]:
    rows = list(rows)
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    padded = ([cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)] for row in rows)
    return [f"  {'  '.join(cells)}".rstrip() for cells in padded]


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """One line that updates on a terminal; in a log, a line for each tenth of the work. Quick work shows none."""
    live, last, quiet_until = sys.stderr.isatty(), -1, time.monotonic() + _QUIET_SECONDS

    def listen(update: Update) -> None:
        nonlocal last
        notch = int(update.fraction * (100 if live else 10))
        if notch > last and time.monotonic() >= quiet_until:
            last, status = notch, f"{update.fraction:4.0%}  {update.caption}"
            if live:
                print(f"\r{status:{_STATUS_WIDTH}.{_STATUS_WIDTH}}", end="", file=sys.stderr, flush=True)
            else:
                tell(status)

    try:
        yield Progress(listen)
    finally:
        if live:
            print(_erasure(), end="", file=sys.stderr, flush=True)


def check_output(path: Path, suffixes: Sequence[str], inputs: Iterable[Path | None], any_new: bool = False) -> None:
    """Refuse before the work starts, so that no time and no file is lost. With `any_new`, a new file may end anyhow."""
    if any(other and _same_file(path, other) for other in inputs):
        raise FileError(f"{path} is named twice, and saving would overwrite it. Choose another name.")
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
        raise FileError(f"{path} is a folder. Give a file name that ends in {suffixes[0]}.")
    if path.suffix.lower() not in suffixes and (os.path.exists(path) or not any_new):  # noqa: PTH110
        raise FileError(f"{path}: give a file name that ends in {' or '.join(suffixes)}.")
    with suppress(Cancelled), replacing(path):
        raise Cancelled


def prepare_for_pdf() -> None:
    from desktop_app.support.system_check import require_qt_libraries

    if sys.platform == "linux" and "PySide6.QtGui" not in sys.modules:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    require_qt_libraries()


def _erasure() -> str:
    """Wipes the line of progress off a terminal."""
    return f"\r{'':{_STATUS_WIDTH}}\r" if sys.stderr.isatty() else ""


def _same_file(path: Path, other: Path) -> bool:
    with suppress(OSError):
        return path.resolve() == other.resolve() or path.samefile(other)
    return False


def _width(text: str) -> int:
    return sum(0 if combining(letter) else 1 + (east_asian_width(letter) in "WF") for letter in text)
