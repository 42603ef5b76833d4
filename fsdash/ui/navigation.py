"""The pages, in the order of the user's path."""

from pathlib import Path

import streamlit as st

from fsdash.paths import APP_ROOT

# Section -> (file in pages/, title, Material icon)
PAGES = {
    "Study": [
        ("cohort", "Cohort", "table"),
        ("search", "Select", "filter_alt"),
        ("results", "Results", "fact_check"),
    ],
    "Explore": [
        ("importance", "Importance", "bar_chart"),
        ("clusters", "Clusters", "bubble_chart"),
        ("compare", "Compare", "balance"),
        ("survival", "Survival", "hourglass_top"),
    ],
    "Use": [
        ("patient", "Patient", "person"),
        ("batch", "Batch", "groups"),
        ("models", "Models", "inventory_2"),
        ("report", "Report", "description"),
        ("workspace", "Workspace", "folder_open"),
    ],
}
STYLE = Path(__file__).with_name("style.css")


def page_file(page: str) -> str:
    return str(APP_ROOT / "pages" / f"{page}.py")


def show_navigation() -> None:
    # An emoji, because a Material icon here would be fetched from Google.
    st.set_page_config("fsdash", "🫁", layout="wide", initial_sidebar_state=200)
    st.html(STYLE)
    sections = {
        section: [
            st.Page(page_file(file), title=title, icon=f":material/{icon}:", url_path=title.lower())
            for file, title, icon in pages
        ]
        for section, pages in PAGES.items()
    }
    st.navigation(sections, expanded=True).run()
