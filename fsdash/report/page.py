"""Sections -> one HTML file that asks the network for nothing."""

from base64 import b64encode
from datetime import date
from pathlib import Path

import pandas as pd
import plotly.graph_objects as go
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from fsdash.cohort.cohort import CohortCard
from fsdash.report.checklist import COMMANDS
from fsdash.report.section import Section
from fsdash.risk.model import library_versions
from fsdash.spreadsheet import csv_bytes, table_html


def html_page(
    title: str, cohort: CohortCard, chapters: dict[str, list[Section]], commands: dict[str, str]
) -> bytes:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"csv_link": _csv_link, "markup": table_html, "json": go.Figure.to_json}
    page = environment.get_template("page.html").render(
        title=title,
        cohort=cohort,
        chapters=chapters,
        commands=commands,
        commands_title=COMMANDS,
        today=date.today(),
        versions=library_versions(),
        plotly=get_plotlyjs(),
    )
    return page.encode()


def _csv_link(table: pd.DataFrame) -> str:
    return f"data:text/csv;base64,{b64encode(csv_bytes(table)).decode()}"
