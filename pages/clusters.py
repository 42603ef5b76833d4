import streamlit as st

from fsdash.ui.clusters import combinations, imbalance, placing, search
from fsdash.ui.parts import open_tab

st.title("Clusters")
open_tab(
    {
        "Enriched clusters": search.by_search,
        "By hand": search.by_hand,
        "Place a patient": placing.show_saved_schemes,
        "Diagnosis combinations": combinations.show_combinations,
        "Rare outcomes": imbalance.show_imbalance,
    },
    "clusters tab",
)
