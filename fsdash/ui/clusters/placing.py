"""Places one patient in a saved clustering scheme."""

from collections.abc import Mapping
from pathlib import Path

import streamlit as st

from fsdash.errors import InputError
from fsdash.studies.clusters.library import keep_scheme, kept_schemes
from fsdash.subgroups.saved import SCHEME_SUFFIX, SavedScheme, load_scheme, parse_scheme
from fsdash.subgroups.scheme import cluster_name
from fsdash.ui import session
from fsdash.ui.parts import download, next_step, problems_shown, provenance
from fsdash.ui.patient.form import patient_form
from fsdash.ui.text import plain


def show_patient_cluster(patient: Mapping[str, str | float | None]) -> None:
    """It asks for the variables that `patient` lacks."""
    if chosen := _choose():
        _place(*chosen, patient)
    else:
        st.info("Save a scheme on the Clusters page to see this patient's cluster here.")
        next_step("clusters", "Go to Clusters", primary=False)


def show_saved_schemes() -> None:
    """The same with an empty form, and the controls that open, download and delete schemes."""
    if chosen := _choose():
        file, saved = chosen
        _place(file, saved, {})
        with st.container(horizontal=True):
            download("Download this scheme", file.read_bytes, f"scheme{SCHEME_SUFFIX}")
            st.button(
                "Delete this scheme", on_click=file.unlink, args=(True,), icon=":material/delete:"
            )
    else:
        st.info(
            "Find clusters, or make some by hand, and save the scheme. Then place patients here."
        )
    uploads = st.session_state.setdefault("scheme uploads", 0)
    with st.expander("Open a scheme file"):
        if upload := st.file_uploader("Scheme file", key=f"scheme upload {uploads}"):
            with problems_shown():
                keep_scheme(session.workspace(), parse_scheme(upload.getvalue(), upload.name))
                st.session_state["scheme uploads"] += 1
                st.rerun()


def _choose() -> tuple[Path, SavedScheme] | None:
    files = kept_schemes(session.workspace())
    schemes = session.remember("saved schemes", files, lambda: _readable(files))
    if len(schemes) < 2:
        return next(iter(schemes.items()), None)
    labels = {
        file: f"{number}. {saved.scheme}, from {saved.cohort.name}"
        for number, (file, saved) in enumerate(schemes.items(), 1)
    }
    file = st.selectbox("Saved scheme", labels, format_func=labels.__getitem__)
    return file, schemes[file]


def _readable(files: list[Path]) -> dict[Path, SavedScheme]:
    schemes = {}
    for file in files:
        try:
            schemes[file] = load_scheme(file)
        except InputError as error:
            st.warning(f"A saved scheme was passed over. {plain(error)}")
    return schemes


def _place(file: Path, saved: SavedScheme, patient: Mapping[str, str | float | None]) -> None:
    st.markdown(f"**Clustering scheme:** {plain(saved.scheme)}")
    provenance(saved.cohort)
    lacking = [known for known in saved.inputs if known.name not in patient]
    values = {**patient, **patient_form(lacking, f"scheme {file.stem}")}
    if all(values[known.name] in (None, "") for known in saved.inputs):
        st.info(f"Enter {plain(', '.join(saved.scheme.variables))} to see the patient's cluster.")
        return
    placed = saved.place(values)
    if placed.cluster is None:
        st.error(f"The patient cannot be placed. {plain('; '.join(placed.problems))}.")
        return
    group = saved.clusters[placed.cluster]
    with st.container(border=True):
        st.markdown(
            f"**This patient is in {cluster_name(placed.cluster).lower()}:** "
            f"{plain(saved.descriptions[placed.cluster])}."
        )
        st.markdown(
            f"{group.held_out_events:,} of its {group.held_out_size:,} held-out patients had "
            f"{plain(saved.cohort.event)}: **{group.rate.text('.1%')}**, against "
            f"{saved.prevalence:.1%} overall."
        )
        status = "confirmed" if group.confirmed else "not confirmed"
        st.caption(f"It is {status} as enriched. This is the group's rate, not the patient's risk.")
    for note in placed.notes:
        st.warning(plain(note))
