"""Where the frozen app starts."""

import os
import sys

from desktop_app.cli.main import main

if sys.stdout is None:  # the Windows program that has no console
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115

sys.exit(main())
