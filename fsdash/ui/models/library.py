"""The sections of the Models page."""

from pathlib import PurePath

import streamlit as st

from fsdash.charts.performance import auc_chart
from fsdash.risk.card import card_table, comparison_table, input_table
from fsdash.risk.file import MODEL_FORMAT, MODEL_SUFFIX, parse_model
from fsdash.risk.model import RiskModel
from fsdash.studies.library import LONGEST_NAME, Listed
from fsdash.ui import performance, session
from fsdash.ui.models.choice import export_button, library, use_model
from fsdash.ui.parts import next_step, problems_shown, show_chart
from fsdash.ui.tables import show_table
from fsdash.ui.text import plain

MOST_COMPARED_AT_FIRST = 6


def importer() -> None:
    # A new key empties the uploader, so that a rerun does not import the file again.
    imports = st.session_state.get("models imported", 0)
    with st.expander("Import a model", icon=":material/upload:"):
        upload = st.file_uploader(
            f"An {MODEL_SUFFIX} file",
            key=f"model upload {imports}",
            max_upload_size=MODEL_FORMAT.most_bytes // 10**6,
        )
    if upload is not None:
        with problems_shown():
            model = parse_model(upload.getvalue(), upload.name)
            use_model(library().add(model, model.name.strip() or PurePath(upload.name).stem))
            st.session_state["models imported"] = imports + 1
            st.toast("The model is imported.")
            st.rerun()


def actions(listed: Listed, model: RiskModel) -> None:
    with st.container(horizontal=True):
        next_step("patient", "Score a patient")
        next_step("batch", "Score a file", primary=False)
        export_button(model, "Export")
        if listed.origin != "demo":
            _rename(listed)
            _delete(listed)


def _rename(listed: Listed) -> None:
    with (
        st.popover("Rename", icon=":material/edit:", key=f"rename {listed}"),
        st.form(f"name {listed}", border=False),
    ):
        name = st.text_input("Name", listed.name, LONGEST_NAME, width=360)
        if st.form_submit_button("Save the name"):
            with problems_shown():
                library().rename(listed, name)
                st.rerun()


def _delete(listed: Listed) -> None:
    with st.popover("Delete", icon=":material/delete:", key=f"delete {listed}"):
        st.write(
            f"Delete {plain(listed.name)} from the library? A study that made it keeps its "
            "results until you delete that on the Workspace page."
        )
        st.button("Delete for good", on_click=library().delete, args=(listed,))


def model_card(model: RiskModel) -> None:
    st.caption("Performance on patients that no step of making the model had seen.")
    card = model.card
    performance.metric_tiles(vars(card.held_out), performance.chance_notes(card.cohort.prevalence))
    show_table(input_table(model), "The model's variables")
    show_table(card_table(model), "Model card")


def side_by_side(chosen: Listed) -> None:
    every = {each.name: each for each in library().models()}
    alike = [name for name in every if (every[name].origin == "demo") == (chosen.origin == "demo")]
    names = st.multiselect("Models to compare", list(every), alike[:MOST_COMPARED_AT_FIRST])
    if not names:
        st.info("Choose the models to compare.")
        return
    picked = [every[name] for name in names]
    models = session.remember("compared models", picked, lambda: list(map(library().load, picked)))
    if len({(each.card.cohort.digest, each.card.cohort.event) for each in models}) > 1:
        st.caption("These come from different cohorts or events, so their AUCs are not a ranking.")
    show_chart(auc_chart({each.name: each.card.held_out.auc for each in models}), "Models' AUCs")
    show_table(comparison_table(models), "Models side by side")
