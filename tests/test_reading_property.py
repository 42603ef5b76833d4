"""Writes random tables in the forms that hospitals export, and reads them back."""

import csv
import io
from datetime import date, timedelta

import numpy as np
import openpyxl
import pytest

from fsdash.cohort.reading.files import parse_table

MISSING = ["", "?", "NA", "n/a", "-", "#N/A", "#DIV/0!", "NULL"]
FLAGS = [("no", "yes"), ("N", "Y"), ("F", "T"), ("0", "1"), ("0.0", "1.0"), ("False", "TRUE")]
DATES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%d-%b-%y"]
DATES += ["%Y-%m-%dT08:30:00", "%d%b%Y"]
WORDS = {
    "utf-8": ["Größe", "年龄", "µmol/L"],
    "utf-8-sig": ["Größe", "年龄", "µmol/L"],
    "utf-16": ["Größe", "年龄", "µmol/L"],
    "cp1252": ["Größe", "Fréquence", "Température"],
    "gbk": ["患者年龄", "血红蛋白浓度", "白细胞计数"],
}


def pick(rng, options):
    return options[rng.integers(len(options))]


def measurement(rng, rows):
    values = np.round(rng.lognormal(pick(rng, [0, 3, 8]), 1, rows), 2)
    marks = pick(rng, [",.", ".,", " ,", "_.", "_,"])
    swap = str.maketrans(",.", marks)
    suffix = pick(rng, ["", "", "%"])
    texts = [f"{value:,.2f}".translate(swap).replace("_", "") + suffix for value in values]
    texts[values.argmin()] = pick(rng, ["", "<", "< "]) + texts[values.argmin()]
    return "number", values, texts


def count(rng, rows):
    values = rng.integers(18, 95, rows)
    return "number", values, [str(value) for value in values]


def flag(rng, rows):
    values, words = rng.permutation(np.arange(rows) % 2), pick(rng, FLAGS)
    return "binary", values, [pick(rng, [str.lower, str.upper])(words[v]) for v in values]


def category(rng, rows):
    values = rng.permutation(np.arange(rows) % 3)
    words = ["$11-$25k", ">$50k", "none, or; unpaid"]
    return "category", values, [pick(rng, [str, str.upper])(words[v]) for v in values]


def day(rng, rows):
    values, form = rng.integers(15_000, 20_000, rows), pick(rng, DATES)
    return "date", values, [(date(1970, 1, 1) + timedelta(int(v))).strftime(form) for v in values]


def random_table(rng, words):
    rows, makers = rng.integers(20, 50), [measurement, count, flag, category, day]
    truth, written = {}, []
    for index in range(rng.integers(3, 9)):
        kind, values, texts = pick(rng, makers)(rng, rows)
        values = values.astype(float)
        # One gap at most in a row, which would otherwise be skipped as empty.
        for row in range(index, rows, 11) if rng.random() < 0.5 else ():
            values[row], texts[row] = np.nan, pick(rng, MISSING)
        name = f"{words[index % 3]} {'abcdefgh'[index]}"
        truth[name] = kind, values
        written.append([name, *texts])
    return truth, [list(row) for row in zip(*written, strict=True)]


def untidied(rng, rows):
    if rng.random() < 0.3:
        rows = [[pick(rng, ["", " "]) + c + pick(rng, ["", " ", "\t"]) for c in r] for r in rows]
    if rng.random() < 0.3:
        at = rng.integers(len(rows[0]) + 1)
        rows = [[*row[:at], "", *row[at:]] for row in rows]
    width = len(rows[0])
    if rng.random() < 0.3:
        rows = [rows[0], *([*row, ""] for row in rows[1:])]
    if rng.random() < 0.3:
        rows.insert(rng.integers(1, len(rows)), [""] * pick(rng, [0, width]))
    titles = [["Cohort export, ward 4"], ["Exported", "2024-01-05"], []][: rng.integers(4)]
    padding = pick(rng, [0, width])
    return [title + [""] * (padding - len(title)) for title in titles] + rows


def as_text(rng, rows, encoding):
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=pick(rng, ",;\t|"),
        quoting=pick(rng, [csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        lineterminator=pick(rng, ["\n", "\r\n"]),
    ).writerows(rows)
    return text.getvalue().encode(encoding)


def as_workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def check(seed):
    rng = np.random.default_rng(seed)
    encoding = pick(rng, list(WORDS))
    truth, rows = random_table(rng, WORDS[encoding])
    rows = untidied(rng, rows)
    data = as_workbook(rows) if seed % 10 == 0 else as_text(rng, rows, encoding)
    table = parse_table(data, "cohort")
    assert list(table.columns) == list(truth)
    for name, (kind, values) in truth.items():
        assert table.columns[name].variable.kind == kind
        np.testing.assert_array_equal(table.columns[name].values, values)


@pytest.mark.parametrize("seed", range(120))
def test_an_untidy_export_reads_as_the_table_it_was_written_from(seed):
    check(seed)
