"""The controls that merge yes/no variables into families, and part them again."""

from dataclasses import replace

import streamlit as st

from fsdash.cohort.cohort import Cohort, make_cohort
from fsdash.cohort.families import Family
from fsdash.errors import InputError
from fsdash.subgroups.flags import yes_level
from fsdash.ui import session
from fsdash.ui.parts import problems_shown
from fsdash.ui.text import plain


def family_editor(cohort: Cohort) -> None:
    families = cohort.card.choices.families
    st.subheader("Families")
    st.caption(
        "A family, such as lung disease for COPD or asthma, is yes if any member is. It takes its "
        "members' place on every page, until you remove it."
    )
    for index, family in enumerate(families):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{plain(family.name)}:** {' or '.join(map(plain, family.members))}")
            if st.button("Remove", key=f"remove family {index}", icon=":material/delete:"):
                with problems_shown():
                    _save(cohort, families[:index] + families[index + 1 :])

    taken = {family.name for family in families}
    flags = [v.name for v in cohort.variables if yes_level(v) is not None and v.name not in taken]
    with st.form(f"family {len(families)}", border=False):
        left, right = st.columns([1, 2])
        name = left.text_input("Family name").strip()
        members = right.multiselect("Members", flags, select_all=False)
        if st.form_submit_button("Make the family"):
            with problems_shown():
                if not name or len(members) < 2:
                    raise InputError("Give the family a name, and at least two members.")
                _save(cohort, (*families, Family(name, tuple(members))))


def _save(cohort: Cohort, families: tuple[Family, ...]) -> None:
    workspace, choices = session.workspace(), cohort.card.choices
    kept = workspace.desk.cohorts[cohort.card.digest]
    gone = {family.name for family in set(choices.families) - set(families)}
    exclude = tuple(name for name in choices.exclude if name not in gone)
    choices = replace(choices, families=families, exclude=exclude)
    make_cohort(session.table_of(kept.source), choices)  # refuses what would not open
    workspace.open_cohort(replace(kept, choices=choices))
    st.rerun()
