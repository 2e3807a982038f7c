"""NextDx beside its peers, on the same work in one run. docs/benchmarks.md describes each row.

python -m tests.benchmarks [--data FOLDER] [NAME...]
"""

import argparse
from pathlib import Path

from tests.benchmarks import work
from tests.benchmarks.timing import alone


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help=", ".join(work.BENCHMARKS))
    parser.add_argument("--data", type=Path, help="holds mnist.npz; without it, a made-up table of its shape is used")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(work.BENCHMARKS):
        parser.error(f"no benchmark is called {unknown.pop()}")
    for name in arguments.names or work.BENCHMARKS:
        for title, contenders in work.BENCHMARKS[name](arguments.data):
            print(f"\n{title}\n{'':34}{'seconds':>10}{'× first':>10}{'peak MB':>10}", flush=True)
            first = None
            for contender in contenders:
                times, peak = alone(contender)
                for label, seconds in times.items():
                    first = first or seconds
                    print(f"  {label:32}{seconds:10.4g}{seconds / first:10.2f}{peak:10,.0f}", flush=True)


if __name__ == "__main__":
    main()
