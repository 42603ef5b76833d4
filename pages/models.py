import streamlit as st

from fsdash.ui import model_choice, model_library
from fsdash.ui.access import DEMO_ONLY

st.title("Models")
st.write("Every finished search adds its model here. Name it to keep it after its study has gone.")
if not DEMO_ONLY:
    model_library.importer()
listed, model = model_choice.model_picker()
model_choice.show_cautions(model)
model_library.actions(listed, model)

card, together = st.tabs(["Model card", "Side by side"], key="models tab", on_change="rerun")
if together.open:
    with together:
        model_library.side_by_side(listed)
else:
    with card:
        model_library.model_card(model)
