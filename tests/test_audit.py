import numpy as np
import pandas as pd
import pytest

from benchmarks.cohorts import PUBLIC
from benchmarks.honesty import planted_frame
from fsdash import CohortChoices, InputError, make_cohort, read_table, table_from_frame
from fsdash.cohort.audit.checks import audit, warning_lines
from fsdash.cohort.audit.sample_size import minimum_patients

ROWS = 300
RNG = np.random.default_rng(0)
Y = (RNG.random(ROWS) < 0.3).astype(int)
NOISE = pd.DataFrame(RNG.normal(50, 10, (ROWS, 6)).round(1)).add_prefix("x")
OTHER = RNG.normal(50, 10, ROWS).round(1)
FIRST_THREE = np.arange(ROWS) < 3


def audited(frame, **choices):
    table = table_from_frame(frame)
    cohort = make_cohort(table, CohortChoices("y", **choices))
    return cohort, audit(table, cohort)


def test_noise_raises_no_alarm():
    wide = pd.DataFrame(np.random.default_rng(1).normal(50, 10, (60, 200))).add_prefix("x")
    assert not audited(NOISE.assign(y=Y))[1]
    assert not [f for f in audited(wide.assign(y=Y[:60]))[1] if f.level == "serious"]


@pytest.mark.parametrize(
    ("name", "values", "level", "words"),
    [
        ("alive", np.where(Y, "no", "yes"), "left out", "inverse"),
        ("site", "Leeds", "left out", "one value"),
        ("rare test", np.where(np.arange(ROWS) < 9, OTHER, np.nan), "left out", "nearly empty"),
        ("seen", pd.date_range("2020-01-01", periods=ROWS), "left out", "date"),
        ("clot size", OTHER + 60 * Y, "serious", "nearly determines"),
        ("ever died", Y | (OTHER > 50), "serious", "is free of the event"),
        ("scan", np.where((Y == 0) & (OTHER > 47), np.nan, OTHER), "serious", "absence"),
        ("Survival (months)", OTHER, "serious", "follow-up"),
        ("urea", np.where(FIRST_THREE, -999, OTHER), "serious", "missing code"),
        ("urea", np.where(FIRST_THREE, 10 * OTHER, OTHER), "check", "3 implausible"),
        ("x0 in lb", NOISE["x0"] * 2.2, "check", "duplicates 'x0'"),
        ("race", np.where(FIRST_THREE, "c", np.where(OTHER > 50, "a", "b")), "check", "rare"),
    ],
)
def test_a_planted_trap_is_named(name, values, level, words):
    cohort, (finding,) = audited(NOISE.assign(y=Y, **{name: values}))
    assert (finding.column, finding.level) == (name, level)
    assert words in finding.message
    assert (name in cohort.names) == (level != "left out")


def test_columns_can_be_put_back():
    wards = [f"ward {n}" if n > 200 else f"main {n % 2}" for n in range(ROWS)]
    frame = NOISE.assign(y=Y, copy=Y, id=np.arange(ROWS), ward=wards)
    table = table_from_frame(frame)
    cohort = make_cohort(table, CohortChoices("y", include=("copy", "id", "ward")))
    assert cohort.variables[-1].levels == ("main 0", "main 1", "(other)")
    assert cohort.variables[-2].is_number
    assert ["copy" in line for line in warning_lines(table, cohort)] == [True]


@pytest.mark.parametrize(
    ("ids", "patients"),
    [
        ({"SUBJECT_ID": 100, "row_id": ROWS, "site_id": 5}, 100),
        ({"id": 30}, 30),
        ({"doctor_id": 60, "hospital_id": 12}, ROWS),
        ({"MRN": ROWS, "family_id": 100}, ROWS),
    ],
)
def test_only_a_patients_id_groups_rows(ids, patients):
    columns = {name: np.arange(ROWS) % count for name, count in ids.items()}
    cohort, findings = audited(NOISE.assign(y=Y, **columns))
    assert len(set(cohort.patients)) == patients
    assert any("Rows repeat" in finding.message for finding in findings) == (patients < ROWS)


def test_copied_rows_stay_together_but_rows_alike_by_chance_do_not():
    frame = NOISE.assign(y=Y)
    cohort, (finding,) = audited(pd.concat([frame, frame[:40]]))
    assert "40 duplicate rows" in finding.message
    assert cohort.patients[ROWS:].tolist() == cohort.patients[:40].tolist()
    assert len(set(audited((NOISE > 50).assign(y=Y))[0].patients)) == ROWS


def test_an_unknown_outcome_is_not_counted_as_no_event():
    outcome = np.where(Y, "Y", "n").astype(object)
    outcome[:5] = ["unknown", "", "?", "pending", "NA"]
    card = audited(NOISE.assign(y=outcome), positive=("yes",))[0].card
    assert (card.rows, card.events) == (ROWS - 5, Y[5:].sum())
    with pytest.raises(InputError, match="only one value"):
        audited(NOISE.assign(y=1))
    assert audited(NOISE.assign(y=1), follow_up="x0")[0].card.events == ROWS


def test_rileys_published_sample_sizes():
    cases = [(24, 0.174, 0.288), (36, 0.174, 0.288), (30, 0.05, 0.05)]
    assert [minimum_patients(*case) for case in cases] == [662, 992, 5249]


@pytest.mark.parametrize(
    ("name", "rows", "events", "flagged"),
    [
        ("sani", 303, 216, {"Exertional CP"}),
        ("cleveland", 303, 139, set()),
        ("wpbc", 198, 47, {"ID_number", "time"}),
        ("thoracic", 470, 70, {"ForcedExpiratoryVolume1", "DGN"}),
        ("mi", 1700, 271, {"ID", "KFK_BLOOD", "IBS_NASL"}),
        ("ovarian", 349, 171, {"SUBJECT_ID", "NEU"}),
        ("darwin", 174, 89, {"ID"}),
        ("ktas", 1267, 381, {"Chief_complain", "Length of stay_min"}),
        ("support2", 9105, 2360, {"Column 1", "death", "d.time", "meanbp"}),
        ("ist", 9762, 925, {"ID", "HOSPNUM", "RDATE", "HOURLOCAL", "FLASTD"}),
    ],
)
def test_public_cohorts_and_their_traps(real_cohorts, name, rows, events, flagged):
    public = PUBLIC[name]
    table = read_table(real_cohorts / public.file)
    cohort = make_cohort(table, CohortChoices(public.outcome, public.positive))
    assert (cohort.card.rows, cohort.card.events) == (rows, events)
    assert flagged <= {finding.column for finding in audit(table, cohort)}
    for lab in {"Saturation", "KTAS duration_min", "AFP", "CA125", "CA19-9"} & {*table.columns}:
        assert table.columns[lab].variable.kind == "number"


def test_numbers_that_may_be_codes_are_asked_about():
    frame = planted_frame(60, 1).assign(route=[1, 2, 3, 4] * 15, count=[0, 1, 2, 5] * 15)
    findings = audit(table_from_frame(frame))
    assert [each.column for each in findings if "codes with no order" in each.message] == ["route"]
