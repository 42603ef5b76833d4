"""The Clusters page's section on combinations of yes/no variables."""

import streamlit as st

from fsdash.charts.combinations import MOST_COMBINATIONS, combination_chart
from fsdash.studies.clusters.settings import RANGES, ClustersSettings
from fsdash.studies.clusters.tables import combination_table
from fsdash.studies.clusters.verdict import combination_answer
from fsdash.subgroups.combinations import Combinations, find_combinations
from fsdash.ui import session
from fsdash.ui.clusters.families import family_editor
from fsdash.ui.parts import provenance, show_chart
from fsdash.ui.tables import show_table
from fsdash.ui.text import plain

LENGTHS = {1: "Single", 2: "Pairs", 3: "Threes", 4: "Fours"}
COLUMN_HELP = {
    "% of cases": "Of patients with the event, and every member recorded, those who have all.",
    "% of controls": "The same, in patients without the event.",
    "Ratio": "How many times commoner it is in cases than in controls.",
    "Adjusted p": "The chance of such a difference by luck, allowing for every possible "
    "combination. It does not show that a combination says more than its members do.",
}


def show_combinations() -> None:
    cohort, kept = session.require_cohort(), session.workspace().desk.open_cohort
    provenance(cohort.card)
    answer = st.container()
    left, right = st.columns([3, 2], vertical_alignment="bottom")
    length = left.segmented_control(
        "Variables at a time", LENGTHS, default=1, format_func=LENGTHS.__getitem__, required=True
    )
    low, high = (100.0 * end for end in RANGES["support"])
    percent = right.number_input(
        "Frequent means this % of cases, or of controls",
        low,
        high,
        100 * ClustersSettings.support,
        0.5,
        "%g",
    )
    support = percent / 100
    found = session.remember(
        "combinations", (kept, support), lambda: find_combinations(cohort, support)
    )
    answer.info(plain(combination_answer(found)))
    if found.support > support:
        st.caption(
            f"So many combinations are frequent that those of two or more are listed from "
            f"{found.support:.1%}."
        )
    if found.found:
        _list(found, length or 1)
    if found.flags or cohort.card.choices.families:
        family_editor(cohort)


def _list(found: Combinations, length: int) -> None:
    if own := found.of_length(length):
        if len(own) > MOST_COMBINATIONS:
            st.caption(f"The {MOST_COMBINATIONS} commonest in cases, of {len(own):,}.")
        show_chart(combination_chart(own), "Combinations in cases and controls")
    else:
        st.caption(f"No combination of {length} is that frequent.")
    st.caption("Every frequent combination, the clearest difference first.")
    show_table(combination_table(found), "Combinations", COLUMN_HELP)
