"""Build and try the Windows installer on Debian 12, under wine.

python packaging/wine.py build               write setup.exe to dist/
python packaging/wine.py check [EARLIER.exe] install, use, upgrade and remove it
python packaging/wine.py test [ARGUMENTS]    pytest, by default on the core's tests

It needs micromamba, and: sudo apt install wine wine64 nsis binutils-mingw-w64-x86-64
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import windows.installer
from bundle import PACKAGING, freeze, publish
from environment import BUILD, call, require, uv

HOME = BUILD / "wine"
PREFIX, PYTHON, ICU = HOME / "prefix", HOME / "python", HOME / "icu"
SYSTEM = PREFIX / "drive_c/windows/system32"
LIBRARIES = PYTHON / "Lib/site-packages"
# Python under wine cannot start unless its three streams are pipes.
WINE = ("bash", "-o", "pipefail", "-c", ': | wine "$@" 2>&1 | cat', "wine")
# Only Python may see its own DLLs, or one that the frozen app lacks would go unnoticed.
WINE_PYTHON = ("env", f"WINEPATH={PYTHON / 'Library/bin'}", *WINE, PYTHON / "python.exe")


def main(arguments: list[str]) -> None:
    if not arguments or arguments[0] not in ("build", "check", "test"):
        sys.exit(__doc__)
    for program in ("wine", "micromamba", "x86_64-w64-mingw32-ld"):
        require(program, f"See the top of {__file__}.")
    os.environ.update(
        WINEPREFIX=str(PREFIX),
        WINEDEBUG="-all",
        WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe=",
        WINEQT_QPA_PLATFORM="offscreen",
        LC_ALL="C.UTF-8",
    )
    if not (SYSTEM / "icuuc.dll").exists():
        _create_prefix()
    if arguments[0] == "build":
        _install("--no-dev", "--group", "build")
        freeze(BUILD / "win32", *WINE_PYTHON)
        publish(windows.installer.build(BUILD / "win32", *WINE))
    elif arguments[0] == "check":
        call(*WINE_PYTHON, PACKAGING / "check_windows.py", *(Path(name).resolve() for name in arguments[1:]))
    else:
        _install()
        call(*WINE_PYTHON, "-m", "pytest", "-p", "no:cacheprovider", *(arguments[1:] or ["tests/core"]))


def _install(*groups: str) -> None:
    """Exactly the locked Windows wheels, and NextDx as it is now."""
    listing = HOME / "requirements.txt"
    call(uv(), "export", "--quiet", "--frozen", "--no-editable", "--no-hashes", *groups, "--output-file", listing)
    target = ("--target", LIBRARIES, "--python-platform", "windows", "--python-version", "3.11")
    call(uv(), "pip", "sync", "--quiet", "--python", sys.executable, *target, "--reinstall-package", "nextdx", listing)


def _create_prefix() -> None:
    """Wine 8 lacks three things that Windows 10 has. Their stand-ins stay in the prefix, and are never bundled."""
    shutil.rmtree(HOME, ignore_errors=True)
    for folder, package in ((PYTHON, "python=3.11"), (ICU, "icu=78")):
        call("micromamba", "create", "-qy", "--platform", "win-64", "-c", "conda-forge", "-p", folder, package)
    _install()
    call(*WINE, "winecfg", "-v", "win10")
    call("wineserver", "--wait")
    for library in (PYTHON / "ucrtbase.dll", *ICU.glob("Library/bin/icu[ud][ct]78.dll")):
        shutil.copy(library, SYSTEM)
    for font in LIBRARIES.glob("matplotlib/mpl-data/fonts/ttf/DejaVuSans*.ttf"):
        shutil.copy(font, SYSTEM.parent / "Fonts")
    _forward("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})
    imports = subprocess.check_output(
        ["x86_64-w64-mingw32-objdump", "-p", LIBRARIES / "PySide6/Qt6Core.dll"], text=True
    )
    _forward("icuuc", {name: f"icuuc78.{name}_78" for name in re.findall(r"\b(?:ucnv|UCNV)_\w+", imports)})


def _forward(library: str, exports: dict[str, str]) -> None:
    """A DLL that only points at functions of other DLLs."""
    definition, empty = HOME / f"{library}.def", HOME / "empty.o"
    definition.write_text("EXPORTS\n" + "".join(f"{name} = {target}\n" for name, target in exports.items()))
    call("x86_64-w64-mingw32-as", "-o", empty, os.devnull)
    call("x86_64-w64-mingw32-ld", "-shared", "-e", "0", "-o", SYSTEM / f"{library}.dll", empty, definition)


if __name__ == "__main__":
    main(sys.argv[1:])
