import streamlit as st

from fsdash.studies.storage import megabytes_in
from fsdash.ui import session
from fsdash.ui.parts import next_step
from fsdash.ui.text import plain
from fsdash.ui.waiting import duration
from fsdash.ui.workspace import cohorts_section, erase_button, studies_section

st.title("Workspace")
workspace = session.workspace()
used = f"{megabytes_in(workspace.root):,.1f}"
if (limits := workspace.limits) is None:
    st.markdown(f"Your work ({used} MB) is kept on this computer, in {plain(workspace.root)}.")
else:
    st.markdown(
        f"Only this browser can see this work. It is **erased after "
        f"{duration(60 * limits.idle_minutes)} without use**, so download the models and reports "
        f"that you want to keep. It takes {used} of {limits.workspace_mb:,g} MB."
    )

st.subheader("Studies")
studies_section(workspace)
st.subheader("Cohorts")
cohorts_section(workspace)
st.divider()
with st.container(horizontal=True):
    next_step("models", "Your models", primary=False)
    erase_button(workspace)
