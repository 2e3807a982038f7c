"""The `nextdx` command. It imports nothing heavy until it knows what is wanted."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

_COMMANDS = {
    "train": "train a model on tables of past cases or a project, validate it and save it",
    "next": "the likely diagnoses and the best next questions, given some answers",
    "predict": "each row's leading diagnoses, for a whole table",
    "evaluate": "check a model on a new table whose diagnoses are known",
    "compare": "compare two models on the same cases",
    "adapt": "recalibrate a model on a few confirmed local cases",
    "cases": "export this user's saved cases as a table",
}
_FAILED, _INTERRUPTED, _PIPE_CLOSED = 1, 130, 141


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        return _reporting_mistakes(list(sys.argv[1:] if arguments is None else arguments))
    except KeyboardInterrupt:
        print("\nnextdx: cancelled.", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED


def _reporting_mistakes(arguments: list[str]) -> int:
    from core.errors import InputError
    from desktop_app.support.console import tell

    try:
        return _command(arguments[0], arguments[1:]) if arguments and arguments[0] in _COMMANDS else _app(arguments)
    except InputError as error:
        tell(f"nextdx: {error}")
    except MemoryError:
        tell("nextdx: this computer ran out of memory. Close other programs, or use a smaller table.")
    return _FAILED


def _command(name: str, arguments: list[str]) -> int:
    command = importlib.import_module(f"desktop_app.cli.{name}")
    parser = Parser(prog=f"nextdx {name}", description=f"{_COMMANDS[name].capitalize()}.", allow_abbrev=False)
    command.run(parser, arguments)
    return 0


def _app(arguments: list[str]) -> int:
    commands = "\n".join(f"  nextdx {name:10}{purpose}" for name, purpose in _COMMANDS.items())
    parser = Parser(
        prog="nextdx",
        description="Questionnaire-style diagnosis that asks the most informative question next.",
        epilog=f"commands, each with its own --help:\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a model, case or project to open in the app"
    )
    parser.add_argument("--self-test", action="store_true", help="check this installation, without a display")
    parser.add_argument("--version", action="store_true", help="print the version")
    options, extra = parser.parse_known_args(arguments)
    if options.file and not options.file.suffix and not options.file.exists():
        parser.error(f'"{options.file}" is neither a file nor one of the commands {", ".join(_COMMANDS)}')
    if extra:
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    if options.version:
        from importlib.metadata import version

        print(f"NextDx {version('nextdx')}")
        return 0
    if options.self_test:
        from desktop_app.diagnostics.self_test import run as self_test

        return self_test()
    from desktop_app.app import run

    return run(options.file)
