import ctypes
import sys

import pytest

from desktop_app.support.system_check import SetupError, require_qt_libraries

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Qt brings all that it needs on other systems")


@pytest.fixture
def system(monkeypatch):
    def pretend(lacking=(), **variables):
        def load(library):
            if library in lacking:
                raise OSError(library)

        monkeypatch.setattr(ctypes, "CDLL", load)
        for name in ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY", "DISPLAY"):
            monkeypatch.setenv(name, variables.get(name, ""))

    return pretend


def test_one_message_names_every_missing_package(system):
    system(["libxcb-keysyms.so.1", "libxcb-icccm.so.4", "libEGL.so.1"], DISPLAY=":0")
    with pytest.raises(SetupError, match=r"apt install libegl1 libxcb-icccm4 libxcb-keysyms1$"):
        require_qt_libraries()


@pytest.mark.parametrize("variables", [{"QT_QPA_PLATFORM": "offscreen"}, {"WAYLAND_DISPLAY": "wayland-0"}])
def test_only_the_platform_in_use_counts(system, variables):
    system(["libxcb-cursor.so.0", "libGL.so.1"], **variables)
    with pytest.raises(SetupError, match=r"apt install libgl1$"):
        require_qt_libraries()


def test_no_display(system):
    system()
    with pytest.raises(SetupError, match="no display"):
        require_qt_libraries()
