import streamlit as st

from fsdash.ui import report, session
from fsdash.ui.parts import nothing_yet, problems_shown, provenance

st.title("Report")
studies = report.finished_studies()
if not studies:
    nothing_yet("A report needs a finished analysis. Run a search first.", "search", "Go to Select")

st.write(
    "One HTML file that opens offline and prints: the patient flow, Table 1, the methods, every "
    "figure and table, the TRIPOD+AI items, and the commands that reproduce it. It holds no "
    "patient's row."
)
request = report.choose_cohort(studies)
provenance(request.cohort)
with problems_shown():
    table = session.table_of(request.source)
    cohort, alike = report.cohort_and_studies(table, request, studies)
    chosen = report.choose_studies(alike)
    report.report_download(table, request.source.options, cohort, chosen)
