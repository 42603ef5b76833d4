import pytest

from benchmarks.cohorts import public_folder, sample_cohort
from fsdash import Runner, SelectSettings, run_select


@pytest.fixture(scope="session")
def real_cohorts():
    folder = public_folder()
    if folder is None:
        pytest.skip("set FSDASH_COHORTS to the folder of public cohorts")
    return folder


@pytest.fixture(scope="session")
def demo_cohort():
    return sample_cohort("suspected-pe")


@pytest.fixture(scope="session")
def demo_result(demo_cohort):
    return run_select(demo_cohort, SelectSettings(folds=5), Runner(jobs=1))
