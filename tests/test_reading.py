import io
import zipfile

import numpy as np
import openpyxl
import pytest

from fsdash import InputError
from fsdash.cohort.reading import delimited, limits
from fsdash.cohort.reading.files import parse_table, read_table
from fsdash.cohort.reading.options import Correction, ReadOptions

CLEAN = "age,weight,smoker\n61,70.5,yes\n45,81.25,no\n52,66,yes\n58,90,no\n"


def read(text, **options):
    return parse_table(text.encode(), "cohort.csv", ReadOptions(**options))


def column(*cells, name="x", separator=";", **options):
    rows = [f"{name}{separator}y", *(f'"{cell}"{separator}no' for cell in cells)]
    table = read("\n".join(rows), header_row=1, **options)
    return table.columns[name], [note for note in table.notes if note.level != "change"]


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, cells in sheets.items():
        sheet = book.create_sheet(title)
        for place, value in cells.items():
            sheet[place] = value
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("smoker\n", "smoker\n(years),kg,\n"),
        CLEAN.replace("smoker\n", "smoker\nAge at entry,kg,\n"),
        "Patient,Measures,\n" + CLEAN,
        CLEAN + "Total,307.75,\n",
        CLEAN + "Source: the registry\n",
        CLEAN.replace("52,", "age,weight,smoker\n52,"),
        CLEAN.replace("70.5", "\uff17\uff10.5"),
        CLEAN.replace(",", "  "),
    ],
)
def test_what_surrounds_the_patients_is_passed_over(text):
    table = read(text)
    assert list(table.columns) == ["age", "weight", "smoker"]
    assert table.columns["weight"].values.tolist() == [70.5, 81.25, 66, 90]


def test_a_cell_may_span_lines_wherever_a_batch_of_them_ends(monkeypatch):
    monkeypatch.setattr(delimited, "SAMPLE_CHARACTERS", 7)
    text = "a,b\n" + '5,"two\nlines"\n6,x\n7,x\n8,x\n' * 3
    assert read(text).columns["a"].values.tolist() == [5, 6, 7, 8] * 3
    with pytest.raises(InputError, match="Line 17 "):
        read(text + "5,x,9\n")


def test_a_separator_inside_every_rows_cells_is_not_taken_for_the_files():
    assert read("Export, ward 4;;\na;b;c\n" + "1;2,5;no\n" * 30).layout.separator == "semicolon"
    assert read("a,b,c\n" + "1,copd;asthma,no\n" * 30).layout.separator == "comma"


def test_headings_that_are_absent_blank_repeated_or_numbers():
    assert read(CLEAN.partition("\n")[2]).rows == 4
    assert list(read("1,5;2,5\n3,5;4,5\n").columns) == ["Column 1", "Column 2"]
    assert list(read("a,,a\n5,7,6\n").columns) == ["a", "Column 2", "a (2)"]
    assert list(read("0,1,2,y\n.5,.1,.7,1\n.2,.9,.3,0\n").columns) == ["0", "1", "2", "y"]
    assert read("dose\n1,5\n2,25\n3\n").columns["dose"].values.tolist() == [1.5, 2.25, 3]


@pytest.mark.parametrize(
    ("encoding", "heading"),
    [("gbk", "年龄"), ("cp1251", "возраст"), ("cp1252", "Urea (µmol/L)"), ("cp1250", "płeć")],
)
def test_one_foreign_heading_is_enough_to_find_the_encoding(encoding, heading):
    text = f"{heading},y\n" + "61.5,never\n" * 200
    assert heading in parse_table(text.encode(encoding), "cohort.csv").columns


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234", "2,5", "7"], [1.234, 2.5, 7]),
        (["1,234", "2,500.5", "7"], [1234, 2500.5, 7]),
        (["1,234", "850", "12,000"], [1234, 850, 12000]),
        (["1.234", "2.500,5", "7"], [1234, 2500.5, 7]),
        (["7.412", "7.385", "7.401"], [7.412, 7.385, 7.401]),
        (["<0.01", ">5000", "3", "4"], [0.01, 5000, 3, 4]),
        (["1,50,000", "−2", "1e-3"], [150_000, -2, 0.001]),
    ],
)
def test_numbers_are_read_by_their_columns_own_evidence(cells, expected):
    read_column, doubts = column(*cells)
    assert read_column.values.tolist() == expected
    assert not doubts


def test_thousands_points_in_a_file_of_decimal_points_are_doubted():
    table = read("a,b\n300,1.5\n2.750,2.5\n15.000,3.5\n")
    assert table.columns["a"].values.tolist() == [300, 2750, 15000]
    assert [(note.level, note.column) for note in table.notes] == [("serious", "a")]


def test_an_ambiguous_column_is_named_and_can_be_settled():
    cells = ("1,234", "2,345", "3,456")
    unsettled, (doubt,) = column(*cells)
    assert (doubt.level, doubt.column) == ("serious", "x")
    assert unsettled.numbers()[1].all()
    for mark, first in (("point", 1234), ("comma", 1.234)):
        settled, doubts = column(*cells, corrections=(Correction("x", decimal=mark),))
        assert settled.values[0] == first and not doubts


@pytest.mark.parametrize("training", [("1,234", "2,5", "7"), ("1,234", "2,500.5", "7")])
def test_one_new_patient_is_read_as_the_training_file_was(training):
    trained, _ = column(*training, missing=("99",))
    values, unreadable = column("1,234", "pending", "99")[0].numbers(trained.variable)
    np.testing.assert_array_equal(values, [trained.values[0], np.nan, np.nan])
    assert unreadable.tolist() == [False, True, False]


def test_stray_words_leave_a_column_of_numbers_and_are_named():
    read_column, (doubt,) = column(*(f"{n},5" for n in range(30)), "pending", "1,2,3")
    assert (read_column.variable.kind, read_column.missing) == ("number", 2)
    assert "pending" in str(doubt) and "pending" not in doubt.message
    assert "mixes numbers" in str(column("1", "2", "3", "pending", "pending")[1])


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("age", ["<40", ">=40"] * 5, "binary"),
        ("stage", ["1", "2", "4"] * 9 + ["3a"], "category"),
        ("drug", ["None", "aspirin", "heparin"] * 5, "category"),
        ("code", ["N", "F", "T"] * 5, "category"),
        ("note", [f"seen on day {n}" for n in range(30)], "text"),
        ("Admission date", range(45_000, 45_300, 7), "date"),
        ("seen", range(45_000, 45_300, 7), "date"),
        ("PatientID", [7, 9, 9, 12], "id"),
        ("ref", [f"P{n:03}" for n in range(30)], "id"),
        ("counter", range(1, 31), "id"),
        ("ID14", [0, 1] * 15, "binary"),
        ("Patients number per hour", range(3, 40, 2), "number"),
        ("platelets", np.random.default_rng(0).permutation(250_000)[:99] + 150_000, "number"),
    ],
)
def test_kinds(name, cells, kind):
    assert column(*cells, name=name)[0].variable.kind == kind


def test_a_long_column_of_fine_measurements_keeps_its_gaps_and_stray_words():
    values = np.random.default_rng(0).normal(size=20_000).round(6)
    read_column, (doubt,) = column(*values, "", "-.", "NA", "NA")
    np.testing.assert_array_equal(read_column.values, [*values, *[np.nan] * 4])
    assert "1 cell that held no number" in doubt.message


def test_missing_codes_spare_ids_and_other_columns():
    text = "id,a,b\n98,99.0,-9\n99,5,3\n100,-9,4\n101,6,8\n"
    table = read(text, missing=("99",), corrections=(Correction("b", missing=("-9",)),))
    assert [each.missing for each in table.columns.values()] == [0, 1, 1]


def test_a_workbooks_main_sheet_is_found_and_another_can_be_chosen():
    patients = {f"{letter}{row}": row * 1.5 for letter in "BC" for row in range(4, 30)}
    data = workbook(
        Notes={"A1": "About", "A2": "A registry"}, Data={"B3": "a", "C3": "b"} | patients
    )
    table = parse_table(data, "book.xlsx")
    assert (table.layout.sheet, table.layout.header_row, table.rows) == ("Data", 3, 26)
    assert list(parse_table(data, "book.xlsx", ReadOptions(sheet="notes")).columns) == ["About"]
    with pytest.raises(InputError, match="Its sheets are: 'Notes', 'Data'"):
        parse_table(data, "book.xlsx", ReadOptions(sheet="Other"))


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


REFUSALS = {
    "Line 3 .* has 4 cells": lambda: CLEAN.replace("81.25", "81,25").encode(),
    "Line 3 .* quotation mark": lambda: CLEAN.replace("81.25", '"81.25').encode(),
    "no patients": lambda: b"age,weight\n",
    "is empty": lambda: b",,\n,,\n",
    "binary file": lambda: bytes(range(256)) * 9,
    "not an xlsx": lambda: zipped(letter="Dear"),
    "damaged": lambda: workbook(Data={"A1": 1})[:-99],
    "2,000,000 rows": lambda: b"a\n" + b"1\n" * 2_000_001,
    "20,000 columns": lambda: b"a," * 20_001 + b"\n1\n",
    "characters in a cell": lambda: b"a,b\n1," + b"x" * 100_001,
    "characters in a line": lambda: b"a,b\n" + b"x" * 2_000_001,
    "50,000,000 cells": lambda: workbook(Data={"A1": "a", "XFD1048576": 1}),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusals_name_their_cause(message):
    with pytest.raises(InputError, match=message):
        parse_table(REFUSALS[message](), "cohort")


def test_oversized_files_are_refused_before_they_are_read(tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.MOST_BYTES + 1)
    with pytest.raises(InputError, match="300 MB"):
        read_table(tmp_path / "huge.csv")
    monkeypatch.setattr(limits, "UNPACKED_MEGABYTES", limits.Limit(1, "MB unpacked", ""))
    with pytest.raises(InputError, match="1 MB unpacked"):
        parse_table(workbook(Data={f"A{row}": "x" * 30_000 for row in range(1, 50)}), "book")
