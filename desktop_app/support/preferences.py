"""What the windows remember between launches. Nothing here is about a patient."""

from PySide6.QtCore import QSettings

from core.workstation.folders import user_folder


def preferences() -> QSettings:
    return QSettings(str(user_folder() / "windows.ini"), QSettings.Format.IniFormat)
