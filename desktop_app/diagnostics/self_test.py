"""`nextdx --self-test`: uses every part of an installation once, so that a missing one shows."""

import os
import sys
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory

from desktop_app.support.console import show, tell
from desktop_app.support.system_check import require_qt_libraries


def run() -> int:
    """For a process of its own, since it redirects that process's folders and display for good."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    require_qt_libraries()
    faults: list[BaseException] = []
    sys.excepthook = lambda kind, error, trace: faults.append(error)  # where Qt sends what its slots raise
    with TemporaryDirectory(prefix="nextdx-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, "Jiří Novák")
        folder.mkdir()
        for variable in ("NEXTDX_HOME", "NEXTDX_SITE", "MPLCONFIGDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"):
            os.environ[variable] = str(folder / variable.lower())
        try:
            from desktop_app.diagnostics.self_test_steps import (
                steps,  # only now, as matplotlib reads its folder on import
            )

            for done in steps(folder):
                if faults:
                    break
                show(f"ok  {done}")
        except Exception as error:
            faults.append(error)
    tell(*("".join(traceback.format_exception(fault)) for fault in faults))
    show("The self-test FAILED." if faults else "The self-test passed.")
    return int(bool(faults))
