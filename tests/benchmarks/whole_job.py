"""`nextdx train` against the same job in LightGBM, each as a whole process.

python -m tests.benchmarks.whole_job TABLE...      each with a column called diagnosis
"""

import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks.timing import seconds


def timed(*arguments):
    return seconds(partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True))


if __name__ == "__main__":
    print("| Table | NextDx, s | LightGBM, s | Times as fast |")
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for table in map(Path, sys.argv[1:]):
            ours = timed("-m", "desktop_app", "train", table, "--target", "diagnosis", "-o", Path(folder, "m.nextdx"))
            theirs = timed(Path(__file__).with_name("lightgbm_job.py"), table, Path(folder, "m.txt"))
            ratios.append(theirs / ours)
            print(f"| {table.name.split('.')[0]} | {ours:.1f} | {theirs:.1f} | {ratios[-1]:.1f} |", flush=True)
    print(f"| Geometric mean | | | {statistics.geometric_mean(ratios):.1f} |")
