import pytest


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("NEXTDX_HOME", str(tmp_path / "Jiří Novák"))
    monkeypatch.setenv("NEXTDX_SITE", str(tmp_path / "site"))
