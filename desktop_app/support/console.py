"""Results go to standard output; progress and remarks go to standard error."""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from core.errors import FileError
from core.progress import Cancelled, Progress, Update
from core.support.storage import replacing

# A label from a file must not be able to steer the terminal.
_CONTROLS = dict.fromkeys([*range(10), *range(11, 32), *range(127, 160)], " ")
_BAR = "{percentage:3.0f}% {bar:20} {desc}"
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
            print(remark.translate(_CONTROLS), file=sys.stderr, flush=True)


def columns(rows: Iterable[Sequence[str]]) -> list[str]:
    from tabulate import tabulate

    return [f"  {line}" for line in tabulate(rows, tablefmt="plain", disable_numparse=True).splitlines()]


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """A bar on a terminal. Quick work shows none, and neither does a log."""
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # no thread of its own
    with tqdm(total=1, bar_format=_BAR, delay=_QUIET_SECONDS, miniters=0, leave=False, disable=None) as bar:

        def listen(update: Update) -> None:
            bar.set_description_str(update.caption, refresh=False)
            bar.update(update.fraction - bar.n)

        yield Progress(listen)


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


def _same_file(path: Path, other: Path) -> bool:
    with suppress(OSError):
        return path.resolve() == other.resolve() or path.samefile(other)
    return False
