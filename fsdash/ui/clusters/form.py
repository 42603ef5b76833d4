"""The controls for a scheme search, and the search as it runs."""

import streamlit as st

from fsdash.settings import LARGEST_SEED
from fsdash.studies.clusters.settings import SEARCH_TASK, ClustersSettings
from fsdash.studies.progress import Snapshot
from fsdash.studies.study import Study
from fsdash.subgroups.enrichment import OBJECTIVES
from fsdash.subgroups.settings import MOST_CLUSTERS, RANGES, SchemeSettings
from fsdash.swarm import OPTIMIZERS
from fsdash.ui.text import plain
from fsdash.ui.widgets import kept, pick, whole


def clusters_form(start: ClustersSettings) -> ClustersSettings:
    search = start.search
    with st.expander("Search settings"):
        first, second, third = st.columns(3)
        with first:
            counts = (search.min_clusters, search.max_clusters)
            fewest, most = st.slider(
                "Number of clusters", 2, MOST_CLUSTERS, counts, **kept("clusters", "counts", counts)
            )
            variables = whole("Most variables", search.max_variables, RANGES["max_variables"])
            size = whole("Smallest cluster", search.min_size, RANGES["min_size"], "Automatic")
            rare = st.number_input(
                "Leave out flags rarer than (%)",
                0.0,
                100.0 * RANGES["min_flag_share"][1],
                100.0 * search.min_flag_share,
                0.5,
                "%g",
                help="A flag is left out only if it is this rare in both cases and controls.",
                **kept("clusters", "rare", search.min_flag_share),
            )
        with second:
            objective = pick("Look for the", OBJECTIVES, search.objective)
            optimizer = pick("Optimizer for larger subsets", OPTIMIZERS, search.optimizer)
            weigh = st.checkbox(
                "Also try weighting cases up",
                search.weigh_cases,
                help="Plain K-means spends its clusters where the many controls are.",
                **kept("clusters", "weigh", search.weigh_cases),
            )
        with third:
            tries = whole("Subsets to try", search.evaluations, RANGES["evaluations"])
            schemes = whole("Schemes to test", search.schemes, RANGES["schemes"])
            seed = whole("Seed of the split", start.seed, (0, LARGEST_SEED))
    chosen = SchemeSettings(
        min_clusters=fewest,
        max_clusters=most,
        max_variables=variables,
        min_size=size,
        min_flag_share=rare / 100,
        objective=objective,
        weigh_cases=weigh,
        optimizer=optimizer,
        evaluations=tries,
        schemes=schemes,
    )
    return ClustersSettings(chosen, start.support, seed)


def live_clusters(study: Study, snapshot: Snapshot) -> None:
    if best := snapshot.details.get(SEARCH_TASK):
        scheme, size, events = best
        st.markdown(f"**Best scheme so far:** {plain(scheme)}")
        st.caption(
            f"{events:,} of its lead cluster's {size:,} patients had the event, in the half that "
            "is searched. That flatters it: the held-out half is tested at the end."
        )
