"""`fsdash clusters`."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import Any

from fsdash.commands import common, imbalance, output
from fsdash.commands.reading import open_table
from fsdash.spreadsheet import csv_bytes
from fsdash.studies.clusters.library import scheme_to_save
from fsdash.studies.clusters.result import CheckedScheme, ClustersResult
from fsdash.studies.clusters.run import run_clusters
from fsdash.studies.clusters.settings import ClustersSettings
from fsdash.studies.clusters.tables import assignment_table, cluster_table, scheme_table
from fsdash.studies.clusters.verdict import combination_answer, too_small, verdict
from fsdash.studies.imbalance.run import run_imbalance
from fsdash.studies.imbalance.settings import ImbalanceSettings
from fsdash.subgroups.confirmation import Group
from fsdash.subgroups.enrichment import OBJECTIVES
from fsdash.subgroups.saved import SCHEME_FORMAT
from fsdash.subgroups.settings import SchemeSettings
from fsdash.swarm import OPTIMIZERS

COUNTS = {
    "min_clusters": "the smallest K",
    "max_clusters": "the largest K",
    "max_variables": "the most variables in a scheme",
    "min_size": "the fewest patients in an enriched cluster",
    "evaluations": "subsets to try, beyond the single variables",
    "schemes": "distinct schemes to test",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_analysis_arguments(parser)
    add, default = parser.add_argument, SchemeSettings()
    for name, summary in COUNTS.items():
        add(common.flag(name), type=int, default=getattr(default, name), metavar="N", help=summary)
    share: dict[str, Any] = {"type": float, "metavar": "SHARE"}
    add("--min-flag-share", default=default.min_flag_share, help="leave out rarer flags", **share)
    add("--objective", choices=OBJECTIVES, default=default.objective)
    add("--optimizer", choices=OPTIMIZERS, default=default.optimizer)
    add("--unweighted", action="store_true", help="never weight cases up in K-means")
    common.add_repeated(parser, "--variable", "COL", "cluster on just these, with no search")
    add("--support", default=ClustersSettings.support, help="list commoner combinations", **share)
    add("--imbalance", action="store_true", help="also compare the two rare-outcome methods")
    add("--folds", type=int, default=ImbalanceSettings.folds, metavar="N", help="for --imbalance")
    add("--assignments", type=Path, metavar="OUT", help="write each row's cluster as CSV")
    add("--scheme", type=Path, metavar="OUT", help="save the leading scheme here")


def flags(settings: ClustersSettings) -> list[str]:
    """The options that reproduce these settings."""
    search, default = settings.search, vars(SchemeSettings())
    options = [
        f"{common.flag(name)}={value}"
        for name, value in vars(search).items()
        if value != default[name] and name not in ("variables", "weigh_cases")
    ]
    options += [f"--variable={name}" for name in search.variables]
    options += [] if search.weigh_cases else ["--unweighted"]
    return [*options, f"--support={settings.support}", f"--seed={settings.seed}"]


def clusters_settings(args: argparse.Namespace) -> ClustersSettings:
    given: dict[str, Any] = vars(args) | {"variables": tuple(args.variable)}
    given["weigh_cases"] = not args.unweighted
    search = SchemeSettings(**{field.name: given[field.name] for field in fields(SchemeSettings)})
    return ClustersSettings(search, args.support, args.seed)


def run(args: argparse.Namespace) -> output.Output:
    settings, rare = clusters_settings(args), ImbalanceSettings(args.folds, args.seed)
    for path in (args.assignments, args.scheme):
        output.check_output(path, args.file)
    table = open_table(args)
    cohort = common.audited_cohort(table, args)
    result = run_clusters(cohort, settings, common.runner(args))
    data, text = _data(result), _text(result)
    if args.imbalance:
        compared = run_imbalance(cohort, rare, common.runner(args))
        data["imbalance"] = imbalance.data(compared)
        text += f"\n\n{imbalance.text(compared)}"
    if args.assignments:
        labels = result.findings.schemes[0].scheme.labels(cohort)
        output.write_output(args.assignments, csv_bytes(assignment_table(table, cohort, labels)))
    if args.scheme:
        saved = scheme_to_save(cohort, result.findings)
        output.write_output(args.scheme, SCHEME_FORMAT.pack(saved))
    return output.Output(data, text)


def _data(result: ClustersResult) -> dict[str, Any]:
    findings, single = result.findings, result.findings.single
    schemes = [_scheme(checked) for checked in findings.schemes]
    return output.cohort_fields(result.cohort) | {
        "settings": result.settings,
        "verdict": str(verdict(findings)),
        "confirmed": findings.headline.confirmed,
        "too_small": too_small(findings),
        **schemes[0],
        "other_schemes": schemes[1:],
        "single_rule": single
        and {"rule": str(single.rule), **_group(single.group), "cluster_gain": single.gain},
        "discovery": findings.discovery,
        "held_out": findings.held_out,
        "dropped": result.dropped,
        **vars(result.search),
        "combinations": [
            vars(each)
            | {name: getattr(each, name) for name in ("in_cases", "in_controls", "ratio")}
            for each in result.combinations.found
        ],
    }


def _scheme(checked: CheckedScheme) -> dict[str, Any]:
    return {
        "variables": checked.scheme.variables,
        "case_weighted": checked.scheme.case_weighted,
        "clusters": [
            _group(group) | {"description": checked.profile.describe(cluster)}
            for cluster, group in enumerate(checked.clusters)
        ],
    }


def _group(group: Group) -> dict[str, Any]:
    flat: dict[str, Any] = vars(group) | {"confirmed": group.confirmed}
    estimates = {"held_out_rate": flat.pop("rate")} | {n: flat.pop(n) for n in ("lift", "captured")}
    return flat | output.estimate_fields(estimates)


def _text(result: ClustersResult) -> str:
    findings = result.findings
    headline = findings.schemes[0]
    table = cluster_table(headline)
    who = [f"  {number}: {text}" for number, text in enumerate(table.pop("Who"), 1)]
    parts = [
        f"{result.cohort}\n{result.settings}",
        str(verdict(findings)),
        "\n".join([f"Leading scheme: {headline.scheme}", table.to_string(index=False), *who]),
        scheme_table(findings).to_string(index=False),
        combination_answer(result.combinations),
    ]
    return "\n\n".join(parts)
