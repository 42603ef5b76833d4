"""The schemes that a workspace keeps for placing new patients."""

import hashlib
from pathlib import Path

from fsdash.cohort.cohort import Cohort
from fsdash.risk.inputs import ModelInput
from fsdash.studies.clusters.result import Findings
from fsdash.studies.workspace import Workspace
from fsdash.subgroups.saved import SCHEME_FORMAT, SCHEME_SUFFIX, SavedScheme, save_scheme


def scheme_to_save(cohort: Cohort, findings: Findings, number: int = 0) -> SavedScheme:
    """`cohort` is the one that was studied, and `number` counts its schemes from 0."""
    checked = findings.schemes[number]
    own = cohort.only(checked.scheme.columns(cohort))
    return SavedScheme(
        cohort=findings.cohort,
        scheme=checked.scheme,
        inputs=tuple(map(ModelInput.of, own.variables, own.values.T)),
        clusters=checked.clusters,
        descriptions=list(map(checked.profile.describe, range(len(checked.clusters)))),
        prevalence=findings.held_out.prevalence,
    )


def keep_scheme(workspace: Workspace, saved: SavedScheme) -> None:
    """It is named by its content, so saving it twice keeps one copy."""
    data = SCHEME_FORMAT.pack(saved)
    workspace.check_room(len(data))
    name = hashlib.sha256(data).hexdigest()[:16] + SCHEME_SUFFIX
    save_scheme(saved, workspace.folder("schemes") / name)


def kept_schemes(workspace: Workspace) -> list[Path]:
    """Newest first."""
    files = workspace.root.glob(f"schemes/*{SCHEME_SUFFIX}")
    return sorted(files, key=lambda file: file.stat().st_mtime, reverse=True)
