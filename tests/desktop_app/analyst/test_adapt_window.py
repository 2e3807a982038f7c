import core
from desktop_app.analyst.adapt_window import AdaptWindow
from tests.desktop_app.cli.test_adapt import sites
from tests.desktop_app.clinic import table


def test_a_model_is_saved_only_where_adapting_helps(show, tmp_path):
    model, same, local = sites(tmp_path)
    analyst = show(AdaptWindow(core.load(model), same))
    window, ready = analyst.window, []
    window.model_ready.connect(ready.append)
    assert "no clear gain" in window.verdict.text() and not window.save.isEnabled()
    analyst.drop(local)
    assert "100 local cases" in window.evidence.text()
    assert sum(int(row[1]) for row in table(window.grid)) == 100
    analyst.click(window.save, tmp_path / "local.nextdx")
    assert ready == [tmp_path / "local.nextdx"] and core.load(ready[0]).training.adaptations[0].cases == 100
