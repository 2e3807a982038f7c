"""Runs the self-test with the lowest version of each library that pyproject.toml allows."""

import sys

from environment import BUILD, ROOT, call, python_in, uv


def main() -> None:
    folder = BUILD / "lowest"
    call(uv(), "venv", "--quiet", "--clear", "--python", sys.executable, folder)
    python = python_in(folder)
    # From the file, since only the libraries named to uv directly get their lowest versions.
    install = (uv(), "pip", "install", "--quiet", "--python", python)
    call(*install, "--resolution", "lowest-direct", "--requirements", ROOT / "pyproject.toml")
    call(*install, "--no-deps", ROOT)
    call(python.with_stem("nextdx"), "--self-test", cwd=folder)


if __name__ == "__main__":
    main()
