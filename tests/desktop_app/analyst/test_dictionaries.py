from desktop_app.analyst.question_editor.codebook_sheet import CodebookSheet
from tests.core.tables.dictionary.odk import Odk, assert_offers_what_odk_shows, write_form
from tests.core.tables.samples import write


def test_a_test_and_other_words(start, ward):
    analyst = start(ward)
    panel = analyst.edit("sputum", "Asking").asking
    analyst.type(panel.other_words, "phlegm, mucus; spit")
    analyst.type(panel.test, "Swab")
    analyst.type(panel.cost, "7")
    panel = analyst.edit("rash", "Asking").asking
    analyst.type(panel.test, "swab")
    assert (analyst.question("sputum").other_words, analyst.question("rash").test) == (
        ("phlegm", "mucus", "spit"),
        "Swab",
    )
    assert "2 results" in panel.cost_note.text() and panel.cost_note.text().endswith(" 7.")


def test_an_unknown_codebook_is_put_to_the_analyst(start, ward, tmp_path):
    rows = [["Item", "Label", "Asked as", "Values"], ["cough", "COUGH", "Any cough?", "no = Never; yes = Sometimes"]]
    analyst = start(ward)
    analyst.go(analyst.window.questions).import_from(write(tmp_path, rows, "codebook.csv"))
    analyst.settle()
    sheet = analyst.window.findChild(CodebookSheet)
    analyst.pick(sheet.choices["wording"], "Asked as")
    assert sheet.grid.model().index(0, 1).data() == "Any cough?" and analyst.question("cough").wording == "Cough"
    analyst.click(sheet.use)
    assert (analyst.question("cough").wording, analyst.question("cough").labels) == (
        "Any cough?",
        ("Never", "Sometimes"),
    )


def test_from_a_dropped_form_and_export_to_an_interview(start, tmp_path):
    odk, analyst = Odk(write_form(tmp_path)), start()
    submissions = odk.submissions(80, consent="yes")
    analyst.drop(write(tmp_path, odk.export(submissions, split=0)))
    analyst.drop(tmp_path / "form.xlsx")
    assert analyst.edit("fever").wording.text() == "Fever?"
    model = analyst.train().model
    assert model.in_language("fr").diagnosis_names == ("Grippe", "Paludisme")
    for held in submissions[:5]:
        assert_offers_what_odk_shows(model, held)
