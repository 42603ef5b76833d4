"""The cohorts that open in one click."""

from dataclasses import dataclass

from fsdash.cohort.cohort import CohortChoices
from fsdash.paths import APP_ROOT

WISCONSIN_FILE = "wisconsin_diagnostic.csv"
LUNG_TIME = "Follow-up (months)"


@dataclass(frozen=True)
class Sample:
    label: str
    summary: str
    file: str
    choices: CohortChoices

    def data(self) -> bytes:
        if self.file == WISCONSIN_FILE:
            return _wisconsin()
        return (APP_ROOT / "sample_data" / self.file).read_bytes()


def _wisconsin() -> bytes:
    from sklearn.datasets import load_breast_cancer

    source = load_breast_cancer(as_frame=True)
    frame = source.data.assign(Diagnosis=source.target_names[source.target])
    return frame.to_csv(index=False, lineterminator="\n").encode()


SAMPLES = {
    "suspected-pe": Sample(
        "Suspected PE",
        "Synthetic. 758 patients, 22 variables, 145 with PE. Start here.",
        "synthetic_suspected_pe.csv",
        CohortChoices("PE", ("yes",)),
    ),
    "pe-severity": Sample(
        "PE severity",
        "Synthetic. 142 patients, 29 variables, 69 with high-risk PE.",
        "synthetic_pe_severity.csv",
        CohortChoices("High-risk PE", ("yes",)),
    ),
    "coronary": Sample(
        "Coronary disease",
        "Synthetic. 443 patients, 34 variables, 219 with the disease.",
        "synthetic_coronary_disease.csv",
        CohortChoices("Coronary disease", ("yes",)),
    ),
    "admissions": Sample(
        "Hospital admissions",
        "Synthetic. 46,639 patients, 18 variables, 4.16% with PE.",
        "synthetic_hospital_admissions.csv",
        CohortChoices("PE", ("yes",)),
    ),
    "lung-survival": Sample(
        "Lung cancer survival",
        "Synthetic. 900 patients, 20 variables, 643 deaths. For the Survival page.",
        "synthetic_lung_survival.csv",
        CohortChoices("Died", ("yes",), exclude=(LUNG_TIME,), follow_up=LUNG_TIME),
    ),
    "wisconsin": Sample(
        "Wisconsin breast cancer",
        "Real (Wolberg, Street, Mangasarian). 569 patients, 30 variables, 212 malignant.",
        WISCONSIN_FILE,
        CohortChoices("Diagnosis", ("malignant",)),
    ),
}
