import argparse
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pytest

from benchmarks.clusters_honesty import shuffled, stroke_trial
from benchmarks.cohorts import frame_cohort, sample_cohort
from benchmarks.honesty import planted_frame
from benchmarks.planted_groups import overlap, planted_group
from fsdash import Runner, SelectSettings, run_select
from fsdash.cohort.families import Family
from fsdash.cohort.reading.files import table_from_frame
from fsdash.commands import clusters as command
from fsdash.errors import InputError
from fsdash.report.clusters import sections
from fsdash.risk.scoring import score_table
from fsdash.selection.settings import SearchSettings
from fsdash.studies.clusters.library import scheme_to_save
from fsdash.studies.clusters.result import ClustersResult
from fsdash.studies.clusters.run import run_clusters
from fsdash.studies.clusters.settings import ClustersSettings
from fsdash.studies.clusters.tables import patient_table
from fsdash.studies.clusters.verdict import verdict
from fsdash.studies.study import STUDY_FORMAT
from fsdash.subgroups.halves import split_in_halves
from fsdash.subgroups.patient_map import patient_map
from fsdash.subgroups.saved import SCHEME_FORMAT, load_scheme, parse_scheme
from fsdash.subgroups.settings import SchemeSettings
from tests.support import DEMO_FILE, command_error, command_json

FIXTURE = Path(__file__).with_name("fixtures") / "scheme_v1.fsscheme"


def study(cohort, seed=0, evaluations=100, **search):
    settings = ClustersSettings(SchemeSettings(evaluations=evaluations, **search), seed=seed)
    return run_clusters(cohort, settings, Runner(1))


@pytest.fixture(scope="module")
def admissions():
    cohort = sample_cohort("admissions")
    return cohort, study(cohort)


def test_the_past_pe_group_is_found_whole_and_needs_no_clustering(admissions):
    cohort, result = admissions
    past_pe = cohort.values[:, cohort.names.index("Past PE")] == 1
    leads = [each.scheme.labels(cohort) == 0 for each in result.findings.schemes]
    assert (leads[0] == past_pe).all()
    assert len(leads) == 5
    assert max(overlap(leads[i], leads[j]) for i in range(5) for j in range(i)) < 0.5
    assert 0.55 < result.findings.headline.rate.value < 0.65
    said = str(verdict(result.findings))
    dvt = cohort.values[:, cohort.names.index("Past DVT")]
    assert (
        f"all had Past PE; {dvt[past_pe].mean():.0%} had Past DVT against "
        f"{dvt[~past_pe].mean():.0%} elsewhere"
    ) in said
    assert "Clustering adds nothing" in said


def test_the_map_counts_every_patient_in_few_marks(admissions):
    cohort, result = admissions
    scheme = result.findings.schemes[0].scheme
    bins = patient_map(cohort, scheme, scheme.labels(cohort)).bins
    assert len(bins) < 2500
    assert bins[["patients", "events"]].sum().tolist() == [46_639, 1942]
    lead, rest = (bins.x[bins.cluster == cluster] for cluster in (0, 1))
    assert lead.min() > rest.max() or lead.max() < rest.min()


def test_the_result_is_stored_and_reported(admissions):
    _, result = admissions
    stored = STUDY_FORMAT.unpack(STUDY_FORMAT.pack(result), ClustersResult, "The result")
    assert stored.findings.groups == result.findings.groups
    clusters, combinations = sections(stored)
    assert "held-out half of 23,319" in clusters.paragraphs[0]
    assert "The clearest is Past PE" in combinations.paragraphs[1]


def test_a_group_of_two_flags_beats_the_best_single_rule():
    frame, inside = planted_group("two flags", 6000)
    cohort = frame_cohort(frame)
    findings = study(cohort).findings
    assert (inside == (findings.schemes[0].scheme.labels(cohort) == 0)).all()
    assert findings.headline.confirmed
    assert findings.single.gain.rate.low > 0.15


def test_a_small_space_is_enumerated_and_a_pure_interaction_found():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(2, size=(2000, 5)), columns=list("abcde"))
    outcome = rng.random(2000) < np.where(frame.b != frame.e, 0.4, 0.05)
    result = study(frame_cohort(frame.assign(y=outcome)))
    assert (result.search.exhaustive, result.search.subsets_scored) == (True, 31)
    assert result.findings.schemes[0].scheme.variables == ("b", "e")


def test_the_swarm_finds_a_subset_too_large_to_enumerate():
    frame = planted_frame(3000, 12)
    hidden = frame.index % 10 == 0
    frame.loc[hidden, "x0":"x4"] += 1.5
    cohort = frame_cohort(frame.assign(y=hidden))
    scheme = study(cohort, evaluations=150, max_clusters=2).findings.schemes[0].scheme
    assert scheme.variables == ("x0", "x1", "x2", "x3", "x4")


def test_weighting_cases_finds_a_group_inside_a_rare_flag():
    frame, inside = planted_group("a flag and a number", 10_000)
    cohort = frame_cohort(frame)
    plain, weighted = (study(cohort, weigh_cases=each).findings for each in (False, True))
    found = [overlap(f.schemes[0].scheme.labels(cohort) == 0, inside) for f in (plain, weighted)]
    assert found[0] < 0.5 < found[1]


def test_held_out_patients_have_no_say_in_the_schemes(demo_cohort, monkeypatch):
    halves = split_in_halves(demo_cohort.outcome, demo_cohort.patients, 0)
    monkeypatch.setattr("fsdash.studies.clusters.run.split_in_halves", lambda *_: halves)
    values, outcome = demo_cohort.values.copy(), demo_cohort.outcome.copy()
    values[halves.held_out] = values[halves.held_out[0]]
    outcome[halves.held_out] = 1 - outcome[halves.held_out]
    altered = replace(demo_cohort, values=values, outcome=outcome)
    before, after = (study(each).findings for each in (demo_cohort, altered))
    chosen = [[each.scheme for each in f.schemes] + [f.single.rule] for f in (before, after)]
    assert SCHEME_FORMAT.pack(chosen[0]) == SCHEME_FORMAT.pack(chosen[1])
    assert before.headline.confirmed
    assert not after.headline.confirmed


def test_noise_is_rarely_confirmed_even_when_patients_repeat():
    confirmed = 0
    people = frame_cohort(planted_frame(300, 3, intercept=-1))
    for seed in range(40):
        visits = shuffled(people, seed).take(np.repeat(np.arange(300), 6))
        findings = study(visits, seed).findings
        assert findings.held_out.patients == 150
        confirmed += any(group.confirmed for group in findings.groups)
    assert confirmed <= 4


def test_a_small_cohort_is_told_so():
    frame = planted_frame(60, 3)
    said = verdict(study(frame_cohort(frame.assign(y=frame.index < 8))).findings)
    assert "too small to confirm" in said.headline
    with pytest.raises(InputError, match="too small to find or confirm"):
        study(frame_cohort(frame.assign(y=frame.index < 4)))
    with pytest.raises(InputError, match="cluster of at least 500"):
        study(frame_cohort(frame), min_size=500)


def test_the_stroke_trials_73_emboli_confirm_nothing(real_cohorts):
    findings = study(stroke_trial()).findings
    assert findings.cohort.events == 73
    assert "not ruled out" in str(verdict(findings))


def test_a_saved_scheme_places_patients_as_the_study_did(demo_cohort):
    findings = study(demo_cohort, variables=("d-dimer (ng/ml)", "Smoking"), min_clusters=5).findings
    saved = parse_scheme(SCHEME_FORMAT.pack(scheme_to_save(demo_cohort, findings)), "scheme")
    patients = pd.read_csv(DEMO_FILE, dtype=str, keep_default_na=False).head(40).to_dict("records")
    labels = findings.schemes[0].scheme.labels(demo_cohort)
    assert [saved.place(patient).cluster for patient in patients] == labels[:40].tolist()
    for broken in ({"clusters": saved.clusters[1:]}, {"inputs": saved.inputs[::-1]}):
        with pytest.raises(InputError, match="damaged"):
            parse_scheme(SCHEME_FORMAT.pack(replace(saved, **broken)), "scheme")


def test_a_version_1_scheme_file_still_places_patients():
    saved = load_scheme(FIXTURE)
    high = saved.place({"D-dimer (ng/mL)": 4000, "Previous PE": "no"})
    low = saved.place({"D-dimer (ng/mL)": "300", "Previous PE": "N"})
    assert saved.clusters[high.cluster].rate.value > 2 * saved.clusters[low.cluster].rate.value
    assert "missing" in saved.place({"D-dimer (ng/mL)": None, "Previous PE": "yes"}).notes[0]
    refused = saved.place({"D-dimer (ng/mL)": 4e6, "Previous PE": "maybe"})
    assert (refused.cluster, len(refused.problems)) == (None, 2)


def test_a_family_is_a_variable_in_clusters_selection_and_scoring():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.random((600, 4)) < 0.15, columns=["COPD", "Asthma", "Gout", "Acne"])
    frame["y"] = rng.random(600) < np.where(frame.COPD | frame.Asthma, 0.6, 0.08)
    cohort = frame_cohort(frame, families=(Family("Lungs", ("COPD", "Asthma")),))
    result = study(cohort)
    assert result.findings.schemes[0].scheme.variables == ("Lungs",)
    assert sorted(result.combinations.flags) == ["Acne", "Gout", "Lungs"]

    settings = SelectSettings(SearchSettings(evaluations=20), folds=2)
    model = run_select(cohort, settings, Runner(1)).model
    assert "Lungs" in model.names
    new = pd.DataFrame({"COPD": [1, 0, 0], "Asthma": [0, 1, 0], "Gout": 0, "Acne": 0})
    copd, asthma, neither = score_table(model, table_from_frame(new)).risks
    assert copd == asthma > 3 * neither


def test_listed_patients_keep_columns_that_share_our_headings():
    frame = pd.DataFrame({"Cluster": ["a", "b", None, "b"] * 5, "y": [0, 1, None, 0] * 5})
    cohort = frame_cohort(frame)
    listed = patient_table(table_from_frame(frame), cohort, np.arange(15) % 2, np.array([2, 3]))
    assert listed.Row.tolist() == [4, 5]
    assert listed.Cluster.tolist() == ["Cluster 1", "Cluster 2"]
    assert listed["Cluster (2)"].tolist() == ["b", "a"]


def test_the_command_follows_the_contract(capsys, tmp_path):
    out, scheme = tmp_path / "clusters.csv", tmp_path / "s.fsscheme"
    options = ("clusters", DEMO_FILE, "--outcome", "PE", "--evaluations", 60)
    extras = ("--assignments", out, "--scheme", scheme, "--imbalance", "--folds", 2, "--jobs", 1)
    data = command_json(capsys, *options, *extras)
    clusters = pd.DataFrame(data["clusters"])
    assert clusters[["size", "events", "held_out_size"]].sum().tolist() == [758, 145, 379]
    assert clusters.held_out_rate[0] > 145 / 758
    assert clusters.p_adjusted[0] < 0.05
    written = pd.read_csv(DEMO_FILE).PE.eq("yes").groupby(pd.read_csv(out).Cluster).sum()
    assert written.tolist() == clusters.events.tolist()
    assert list(load_scheme(scheme).scheme.variables) == data["variables"]
    assert set(data.pop("imbalance")["methods"]) == {"forest", "balanced-forest"}
    assert command_json(capsys, *options) == data
    assert "Cannot cluster on 'Height'" in command_error(capsys, *options, "--variable", "Height")
    assert "cannot be more than" in command_error(capsys, *options, "--min-clusters", 6)


def test_flags_reproduce_the_settings():
    search = SchemeSettings(3, 4, 2, 50, 0.1, "rate", False, "pso", 77, 2, ("-a", "b c"))
    settings = ClustersSettings(search, 0.05, 9)
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    args = parser.parse_args(["file", "--outcome=y", *command.flags(settings)])
    assert command.clusters_settings(args) == settings
    assert msgspec.convert(msgspec.to_builtins(settings), ClustersSettings) == settings
