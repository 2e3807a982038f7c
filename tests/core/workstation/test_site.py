import pytest

from core.workstation.folders import site_folder
from core.workstation.site import SiteSettings, site_settings


def settings_from(content):
    site_folder().mkdir()
    (site_folder() / "settings.toml").write_bytes(content)
    return site_settings()


def test_the_wizard_shows_by_default():
    assert site_settings() == SiteSettings(hide_wizard=False)


@pytest.mark.parametrize(
    ("content", "hidden"),
    [
        (b"hide_wizard = true\n", True),
        (b"\xef\xbb\xbf# Ward 3\r\nhide_wizard=true\r\n", True),
        (b'hide_wizard = "true"', True),
        (b"hide_wizard = false", False),
        (b"", False),
    ],
)
def test_the_setting(content, hidden):
    assert settings_from(content) == SiteSettings(hidden)


@pytest.mark.parametrize("content", [b"hide_wizard = yes", b"hidewizard = true", "hide_wizard = true".encode("utf-16")])
def test_a_mistake_hides_the_wizard_and_is_named(content):
    settings = settings_from(content)
    assert settings.hide_wizard
    assert "settings.toml" in settings.problem
