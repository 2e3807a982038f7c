"""Run NextDx from a clone, installing whatever it needs into the clone first.

python packaging/run.py [ARGUMENTS]         nextdx ARGUMENTS
python packaging/run.py test [ARGUMENTS]    pytest ARGUMENTS
"""

import os
import subprocess
import sys

if sys.version_info < (3, 11):  # noqa: UP036 (this script is where an old Python finds out)
    sys.exit("NextDx needs Python 3.11 or later, from https://www.python.org/downloads/")

from environment import ROOT, synced


def main(arguments: list[str]) -> int:
    if arguments[:1] != ["test"]:
        python = synced(ROOT / ".venv", "--inexact", "--no-dev")
        return subprocess.call([python.with_stem("nextdx"), *arguments])
    python = synced(ROOT / ".venv", "--inexact")
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.chdir(ROOT)
    lacking = subprocess.call([python, "-m", "desktop_app.support.system_check"])
    return lacking or subprocess.call([python, "-m", "pytest", *arguments[1:]])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
