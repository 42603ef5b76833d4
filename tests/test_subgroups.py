from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from benchmarks.cohorts import frame_cohort
from fsdash.cohort.variable import Variable
from fsdash.subgroups import combinations as mining
from fsdash.subgroups.confirmation import confirm, events_needed, gain_over, weighted_holm
from fsdash.subgroups.enrichment import Enrichment, evidence
from fsdash.subgroups.fitting import SchemeFitter
from fsdash.subgroups.flags import rare_flags
from fsdash.subgroups.grid import Axis
from fsdash.subgroups.halves import split_in_halves
from fsdash.subgroups.kmeans import growing_centres, nearest
from fsdash.subgroups.rule import best_rule
from fsdash.subgroups.settings import SchemeSettings


def test_weighted_cells_give_scikit_learns_clusters_of_the_rows():
    rows = make_blobs([900, 500, 300, 60], 3, center_box=(-20, 20), random_state=1)[0].round()
    cells, cell, counts = np.unique(rows, axis=0, return_inverse=True, return_counts=True)
    *_, centres = growing_centres(cells.T, counts.astype(float), counts.astype(float), 4)
    peer = KMeans(4, n_init=5, random_state=0).fit(rows)
    assert adjusted_rand_score(nearest(cells.T, centres)[cell], peer.labels_) == 1
    assert np.sort(centres, axis=0) == pytest.approx(np.sort(peer.cluster_centers_, axis=0))


@pytest.mark.parametrize("count", [1, 5, 300])
def test_each_point_gets_the_first_of_its_nearest_centres(count):
    rng = np.random.default_rng(count)
    points, centres = (rng.integers(-3, 4, (size, 3)).astype(float) for size in (500, count))
    distances = ((points[:, None] - centres) ** 2).sum(axis=2)
    assert nearest(points.T, centres).tolist() == distances.argmin(axis=1).tolist()


def test_no_centre_is_one_outlying_patient():
    points = np.append(np.linspace(-1, 1, 50), 40)[None]
    for centres in growing_centres(points, np.ones(51), np.ones(51), 5):
        assert centres.max() < 10


def test_a_typing_error_does_not_flatten_the_grid():
    values = np.append(np.random.default_rng(0).normal(3, 1, 500), [1e6, np.nan])
    (placed,) = Axis.of(Variable("x", "number"), values).coordinates(values)
    assert placed[:500] == pytest.approx(stats.zscore(values[:500]), abs=0.3)
    assert placed[500:].tolist() == [6, 0]


@pytest.mark.parametrize("variables", [2, 14])
def test_the_fitters_counts_are_those_of_assigning_each_patient(variables):
    """With 14 numbers the cell keys would overflow, and the centres are fitted to a sample."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(3000, variables))).add_prefix("x")
    outcome = rng.random(3000) < np.where(frame.x0 > 1, 0.5, 0.05)
    cohort = frame_cohort(frame.mask(rng.random(frame.shape) < 0.05).assign(y=outcome))
    fitter = SchemeFitter(cohort, Enrichment("evidence", 20, cohort.outcome))
    found = fitter.best(tuple(range(variables)), SchemeSettings())
    lead = found.scheme.labels(cohort) == 0
    assert (found.size, found.events) == (lead.sum(), outcome[lead].sum())
    assert (np.unpackbits(found.lead) == lead).all()


def test_evidence_is_half_the_g_statistic_signed():
    table = [[30, 70], [20, 380]]
    g = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
    assert evidence(np.array([30, 20]), np.array([100, 400]), 50, 500) == pytest.approx(
        [g / 2, -g / 2]
    )


def test_held_out_tests_agree_with_scipy():
    outcome = np.tile(np.repeat([1, 0, 1, 0], [12, 28, 18, 242]), 2)
    inside = np.arange(600) % 300 < 40
    lead, rest, empty = confirm([inside, ~inside, outcome < 0], outcome, np.arange(300), tries=1)
    fisher = stats.fisher_exact([[12, 28], [18, 242]], "greater").pvalue
    wilson = stats.binomtest(12, 40).proportion_ci(method="wilson")
    assert (lead.size, lead.events, lead.held_out_size) == (80, 24, 40)
    assert (lead.p, lead.p_adjusted) == pytest.approx((fisher, 2 * fisher))
    assert (lead.rate.low, lead.rate.high) == pytest.approx(tuple(wilson))
    assert (lead.lift.value, lead.captured.value) == pytest.approx((3, 0.4))
    assert not rest.confirmed
    assert empty.p_adjusted == 1
    again, _ = confirm([inside, ~inside], outcome, np.arange(300), tries=7)
    assert again.p_adjusted == pytest.approx(14 * fisher)

    needed = events_needed(40, 30, 300)
    tables = ([[n, 40 - n], [30 - n, 230 + n]] for n in (needed - 1, needed))
    short, enough = (stats.fisher_exact(each, "greater").pvalue for each in tables)
    assert enough < 0.025 < short


def test_weighted_holm():
    p = np.array([0.01, 0.04, 0.03, 0.005])
    assert weighted_holm(p, np.full(4, 0.25)) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    shares = np.array([0.5, 0.25, 0.25])
    assert weighted_holm(np.array([0.02, 0.015, 0.5]), shares) == pytest.approx([0.04, 0.04, 0.5])


def test_gain_of_a_group_over_a_wider_one():
    place = np.arange(1000)
    gain = gain_over(place < 100, place < 200, ((place < 50) | (place >= 950)).astype(int), 0)
    assert (gain.rate.value, gain.captured.value) == (0.25, 0)
    assert 0.15 < gain.rate.low < 0.25 < gain.rate.high < 0.35


def test_the_best_rule_is_the_best_of_every_cut():
    rng = np.random.default_rng(3)
    frame = pd.DataFrame({"a": rng.integers(40, size=600), "b": rng.choice(list("xyz"), 600)})
    outcome = rng.random(600) < np.where(frame.a <= 7, 0.5, 0.1)
    cohort = frame_cohort(frame.assign(y=outcome))
    groups = {f"a ≤ {cut}": frame.a <= cut for cut in range(39)}
    groups |= {f"b = {level}": frame.b == level for level in "xyz"}
    tables = {name: pd.crosstab(group, outcome) for name, group in groups.items()}
    g = {n: stats.chi2_contingency(t, False, "log-likelihood").statistic for n, t in tables.items()}
    rule = best_rule(cohort, Enrichment("evidence", 5, cohort.outcome))
    assert str(rule) == max(g, key=g.get)
    assert (rule.holds(cohort) == groups[str(rule)]).all()


def test_a_flag_is_dropped_only_when_rare_in_both_groups():
    place = np.arange(2000)
    flags = {"rare": place % 100 == 0, "in cases": place < 10, "nearly all": place % 100 != 1}
    cohort = frame_cohort(pd.DataFrame(flags).assign(y=place < 200))
    assert rare_flags(cohort, 0.02).tolist() == [True, False, True]


def test_a_repeated_patient_is_in_one_half_once():
    patients = np.repeat(np.arange(100), 3)
    halves = split_in_halves((patients < 20).astype(int), patients, seed=0)
    assert sorted(patients[np.append(halves.discovery, halves.held_out)]) == list(range(100))
    assert (patients[halves.held_out] < 20).sum() == 10


@pytest.mark.parametrize("rows", [800, 12_000])
def test_combinations_are_those_of_brute_force(rows):
    rng = np.random.default_rng(0)
    outcome = rng.random(rows) < 0.2
    flags = pd.DataFrame(rng.random((rows, 7)) < 0.12 + 0.25 * outcome[:, None]).add_prefix("f")
    flags = flags.astype(float).mask(rng.random(flags.shape) < 0.03)
    cohort = frame_cohort(flags.assign(sex=rng.choice(["female", "male"], rows), y=outcome))
    expected = {}
    for members in (each for size in (1, 2, 3, 4) for each in combinations(flags, size)):
        product = flags[list(members)].prod(axis=1, skipna=False)
        groups = [product[outcome], product[~outcome]]
        if any(group.sum() >= max(5, 0.01 * len(group)) for group in groups):
            expected[members] = [[int(g.sum()), int((g == 0).sum())] for g in groups]
    found = mining.find_combinations(cohort).found
    assert {each.members for each in found} == set(expected)
    assert {len(each.members) for each in found} == {1, 2, 3, 4}
    for each in found[::5]:
        table = expected[each.members]
        shares = [have / (have + lack) for have, lack in table]
        assert [each.in_cases, each.in_controls] == pytest.approx(shares)
        p = 2 * min(stats.fisher_exact(table, side).pvalue for side in ("less", "greater"))
        assert each.p_adjusted == pytest.approx(min(1, p * 4 * comb(7, len(each.members))))


def test_many_common_flags_raise_the_support_and_noise_stays_noise():
    rng = np.random.default_rng(0)
    flags = pd.DataFrame(rng.random((600, 80)) < 0.5).add_prefix("f")
    found = mining.find_combinations(frame_cohort(flags.assign(y=rng.random(600) < 0.3)))
    assert found.support > 0.2
    assert len(found.of_length(1)) == 80
    assert len(found.found) < 1000
    assert min(each.p_adjusted for each in found.found) > 0.05
