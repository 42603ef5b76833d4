"""The demonstration models in models/. `python -m fsdash.studies.demos` rebuilds them."""

from dataclasses import replace
from pathlib import Path

from fsdash.cohort.cohort import make_cohort
from fsdash.cohort.reading.files import parse_table
from fsdash.cohort.samples import SAMPLES
from fsdash.paths import APP_ROOT
from fsdash.risk.file import MODEL_SUFFIX, save_model

# Sample cohort -> the name of its model
DEMOS = {
    "suspected-pe": "Demo: PE in suspected PE",
    "pe-severity": "Demo: high-risk PE",
    "coronary": "Demo: coronary disease",
}


def demo_file(sample: str) -> Path:
    return APP_ROOT / "models" / f"{sample}{MODEL_SUFFIX}"


def rebuild() -> None:
    """Each is the default selection study of its sample."""
    from fsdash.studies.select.run import run_select

    for key, name in DEMOS.items():
        sample = SAMPLES[key]
        result = run_select(make_cohort(parse_table(sample.data(), sample.file), sample.choices))
        save_model(replace(result.model, name=name, demonstration=True), demo_file(key))
        print(f"{demo_file(key).name}: AUC {result.performance.auc.text()}")


if __name__ == "__main__":
    rebuild()
