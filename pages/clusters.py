import streamlit as st

from fsdash.ui import cluster_search, combinations, imbalance, patient_cluster

SECTIONS = {
    "Enriched clusters": cluster_search.by_search,
    "By hand": cluster_search.by_hand,
    "Place a patient": patient_cluster.show_saved_schemes,
    "Diagnosis combinations": combinations.show_combinations,
    "Rare outcomes": imbalance.show_imbalance,
}

st.title("Clusters")
tabs = st.tabs(list(SECTIONS), key="clusters tab", on_change="rerun")
for tab, section in zip(tabs, SECTIONS.values(), strict=True):
    if tab.open:
        with tab:
            section()
