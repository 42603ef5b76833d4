import streamlit as st

from fsdash.ui.models import choice, library
from fsdash.ui.parts import open_tab
from fsdash.ui.server.access import DEMO_ONLY

st.title("Models")
st.write("Every finished search adds its model here. Name it to keep it after its study has gone.")
if not DEMO_ONLY:
    library.importer()
listed, model = choice.model_picker()
choice.show_cautions(model)
library.actions(listed, model)

open_tab(
    {
        "Model card": lambda: library.model_card(model),
        "Side by side": lambda: library.side_by_side(listed),
    },
    "models tab",
)
