"""Train the example models again, as the wizard would: `python -m resources.rebuild_examples`."""

from dataclasses import replace

from core.facts import Diagnosis, Facts
from core.files.model_file import save
from core.files.project_file import Project
from core.model import Model
from core.tables.apply.preparing import Overrides
from core.validation.sentences import headline
from core.workflows.project import open_unattended, train_project
from resources.examples import EXAMPLES, Example

_NOT_FOR_CARE = "A demonstration on a small public data set. Do not use it in the care of patients."
_FROM_UCI = "from the UCI Machine Learning Repository, under the licence CC BY 4.0"

_FACTS = {
    "dermatology": {
        "intended_use": "To try NextDx, on six skin diseases that share redness and scaling.",
        "population": "Patients with one of the six diseases, examined and then biopsied. Published in 1998.",
        "data_source": f"The complete rows of Dermatology, by Nilsel Ilter and H. Altay Güvenir, {_FROM_UCI}.",
        "limits": (
            f"{_NOT_FOR_CARE} It knows no other disease, and no healthy skin. Its costs are illustrative, "
            "and its French is model-translated."
        ),
    },
    "heart": {
        "intended_use": "To try NextDx, on whether angiography will find a coronary artery narrowed by over half.",
        "population": "Patients who had coronary angiography at the Cleveland Clinic in the 1980s.",
        "data_source": (
            "The complete Cleveland rows of Heart Disease, by Andras Janosi, William Steinbrunn, Matthias Pfisterer "
            f"and Robert Detrano, {_FROM_UCI}."
        ),
        "limits": (
            f"{_NOT_FOR_CARE} Every patient had been referred for angiography, and nearly half had the disease. "
            "Among them, typical angina counts against it. Its costs are illustrative."
        ),
    },
}
_COMPLETE = ("heart",)
"""An artery is narrowed or it is not, whereas a rash may be something else."""
_DIAGNOSES = (
    Diagnosis("Psoriasis", code="L40"),
    Diagnosis("Seborrhoeic dermatitis", code="L21"),
    Diagnosis("Lichen planus", code="L43"),
    Diagnosis("Pityriasis rosea", code="L42"),
    Diagnosis("Pityriasis rubra pilaris", code="L44.0"),
    Diagnosis(
        "Coronary artery disease",
        code="I25.1",
        note="Over 50% narrowing of a major vessel. Seek a cardiologist's opinion.",
        miss_cost=2.0,
    ),
)


def build(example: Example) -> Model:
    project = Project(str(example.table), facts=Facts(example.title, **_FACTS[example.name]), diagnoses=_DIAGNOSES)
    given = Overrides(example.target, dictionary=example.dictionary, complete=example.name in _COMPLETE)
    prepared = open_unattended(project, given)
    return train_project(prepared.table, replace(project, plan=prepared.plan)).trained.model


if __name__ == "__main__":
    for example in EXAMPLES:
        model = build(example)
        save(model, example.model)
        print(f"{example.model.name}: {headline(model.validation) if model.validation else ''}")
