"""What a site's IT staff set for every user of a machine."""

import tomllib
from dataclasses import dataclass

import msgspec

from core.workstation.folders import site_folder


@dataclass(frozen=True)
class SiteSettings:
    hide_wizard: bool = False
    problem: str = ""
    """Why the file could not be used."""


def site_settings() -> SiteSettings:
    """A file that cannot be understood hides the wizard, since that is the only reason to write one."""
    path = site_folder() / "settings.toml"
    try:
        written = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if unknown := sorted(written.keys() - {"hide_wizard"}):
            raise ValueError(f'there is no setting "{unknown[0]}"')
        return msgspec.convert(written, SiteSettings, strict=False)
    except (FileNotFoundError, NotADirectoryError):
        return SiteSettings()
    except (OSError, ValueError) as error:
        remedy = "Ask your IT staff to save it as UTF-8, holding the line: hide_wizard = true (or false)"
        return SiteSettings(True, f"{path} could not be read ({error}), so the wizard is hidden. {remedy}")
