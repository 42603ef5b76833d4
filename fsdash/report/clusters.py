"""The report's sections on a cluster study."""

from fsdash.charts.clusters import profile_chart, rate_chart
from fsdash.charts.combinations import combination_chart
from fsdash.report.section import Section
from fsdash.studies.clusters.result import ClustersResult
from fsdash.studies.clusters.tables import cluster_table, combination_table, scheme_table
from fsdash.studies.clusters.verdict import combination_answer, verdict
from fsdash.subgroups.combinations import FEWEST_PATIENTS, LONGEST
from fsdash.swarm import OPTIMIZERS
from fsdash.words import listing

MOST_COMBINATION_ROWS = 40


def sections(result: ClustersResult) -> list[Section]:
    findings = result.findings
    headline = findings.schemes[0]
    clusters = Section(
        "Enriched clusters",
        [_methods(result), str(verdict(findings))],
        {
            "Held-out rate in each cluster of the leading scheme": rate_chart(
                headline, findings.held_out.prevalence
            ),
            "Profile of each cluster (clustering variables in bold)": profile_chart(
                headline.profile
            ),
        },
        {
            "Clusters of the leading scheme": cluster_table(headline),
            "Every scheme tested, and the best one-variable rule": scheme_table(findings),
        },
        verdict(findings).headline,
    )
    return [clusters, _combinations(result)] if result.combinations.found else [clusters]


def _methods(result: ClustersResult) -> str:
    search, findings, record = result.settings.search, result.findings, result.search
    if search.variables:
        subsets = f"The variables were chosen by hand: {listing(result.candidates, 30)}."
    else:
        how = "by enumeration"
        if not record.exhaustive:
            how += f" of small subsets and then by {OPTIMIZERS[search.optimizer].label}"
        subsets = (
            f"{record.subsets_scored:,} subsets of up to {search.max_variables} of "
            f"{len(result.candidates)} variables were searched, {how}."
        )
    if result.dropped and not search.variables:
        subsets += (
            f" Flags under {search.min_flag_share:.1%} in both cases and controls were left out: "
            f"{listing(result.dropped, 30)}."
        )
    measure = {
        "evidence": "the likelihood ratio of their most enriched cluster, less a charge for each "
        "variable",
        "rate": "the event rate of their most enriched cluster",
    }[search.objective]
    weighting = ", with and without cases weighted to balance controls" * search.weigh_cases
    return (
        f"Patients, each counted once, were split at random (stratified, seed "
        f"{result.settings.seed}) into a discovery half of {findings.discovery.patients:,} "
        f"({findings.discovery.events:,} events) and a held-out half of "
        f"{findings.held_out.patients:,} ({findings.held_out.events:,} events). K-means with "
        f"{search.cluster_range} clusters was fitted to the discovery half, on standardised "
        f"variables rounded to a third of an SD{weighting}; a missing number took the median, "
        f"and a missing category the mean. {subsets} Schemes were ranked there by {measure}, "
        f"among clusters of about {findings.min_size:,} patients or more. Held-out patients were "
        "then assigned to the nearest centre. Rates have Wilson intervals. Each cluster was "
        "compared with the other held-out patients by a one-sided Fisher test, adjusted over all "
        f"{len(findings.groups)} groups tested by a weighted Holm procedure that gave half of the "
        "5% error rate to the leading cluster."
    )


def _combinations(result: ClustersResult) -> Section:
    found = result.combinations
    methods = (
        f"Combinations of 1 to {LONGEST} of the {len(found.flags)} yes/no variables were mined "
        f"with Apriori, and kept if present in at least {found.support:.1%} of cases or of "
        f"controls ({result.settings.support:.1%} for a single variable), and {FEWEST_PATIENTS} "
        "patients. Prevalence is among patients with every member recorded. P-values are from "
        "two-sided Fisher tests, Bonferroni-adjusted for every possible combination."
    )
    figures = {
        f"Commonest in cases: {length} at a time": combination_chart(own)
        for length in range(1, LONGEST + 1)
        if (own := found.of_length(length))
    }
    clearest = combination_table(found).head(MOST_COMBINATION_ROWS)
    return Section(
        "Diagnosis combinations",
        [methods, combination_answer(found)],
        figures,
        {"The combinations that differ most clearly": clearest},
    )
