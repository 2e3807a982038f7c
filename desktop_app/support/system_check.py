"""What Qt needs from a Linux system. Left to itself, Qt aborts and often blames the wrong library."""

import ctypes
import os
import sys

from core.errors import InputError

# Each library, and the Debian or Ubuntu package that holds it.
DRAWING_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libstdc++.so.6": "libstdc++6",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libzstd.so.1": "libzstd1",
}
PLATFORM_LIBRARIES = {
    "xcb": {
        "libX11-xcb.so.1": "libx11-xcb1",
        "libxcb.so.1": "libxcb1",
        "libxcb-cursor.so.0": "libxcb-cursor0",
        "libxcb-icccm.so.4": "libxcb-icccm4",
        "libxcb-image.so.0": "libxcb-image0",
        "libxcb-keysyms.so.1": "libxcb-keysyms1",
        "libxcb-randr.so.0": "libxcb-randr0",
        "libxcb-render.so.0": "libxcb-render0",
        "libxcb-render-util.so.0": "libxcb-render-util0",
        "libxcb-shape.so.0": "libxcb-shape0",
        "libxcb-shm.so.0": "libxcb-shm0",
        "libxcb-sync.so.1": "libxcb-sync1",
        "libxcb-util.so.1": "libxcb-util1",
        "libxcb-xfixes.so.0": "libxcb-xfixes0",
        "libxcb-xkb.so.1": "libxcb-xkb1",
        "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    },
    "wayland": {"libwayland-client.so.0": "libwayland-client0", "libwayland-cursor.so.0": "libwayland-cursor0"},
}


class SetupError(InputError):
    """Something that this computer lacks."""


def require_qt_libraries() -> None:
    """Call before importing PySide6, and after setting QT_QPA_PLATFORM. It loads only what Qt is about to load."""
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    needed = DRAWING_LIBRARIES | PLATFORM_LIBRARIES.get(platform, {})
    missing = [library for library in needed if not _loads(library)]
    if missing:
        packages = " ".join(sorted({needed[library] for library in missing}))
        raise SetupError(
            f"NextDx needs system libraries that are not installed: {', '.join(missing)}.\n"
            f"On Debian or Ubuntu, install them with: sudo apt install {packages}"
        )
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        raise SetupError(
            "There is no display to open the window on. Start NextDx from a desktop, or connect with `ssh -X`. "
            "The commands in `nextdx --help` need no display."
        )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


if __name__ == "__main__":
    try:
        require_qt_libraries()
    except SetupError as error:
        sys.exit(str(error))
