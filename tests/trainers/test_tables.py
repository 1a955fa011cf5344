import csv
from uuid import uuid4

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meshtune_components.data.spreadsheet import number
from meshtune_components.data.tables import Layout, load_table
from meshtune_components.errors import BadInput

FRAME = pd.DataFrame(
    {
        "size": np.arange(24) * 100.25 - 3,
        "count": np.arange(24) * 700,
        "late": np.arange(24) % 2 == 0,
        "label": (np.arange(24) % 8 == 0).astype(int),
    }
)
CLEAN = FRAME.to_csv(index=False)


@pytest.fixture
def load(tmp_path):
    def load(content, **layout):
        path = tmp_path / f"{uuid4()}.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_table(str(path), Layout(**layout))

    return load


def check(table):
    assert table.columns == ["count", "late", "size"]
    assert table.features.tolist() == FRAME[table.columns].to_numpy(float).tolist()
    assert table.anomalous.tolist() == FRAME["label"].astype(bool).tolist()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n").replace("True", "TRUE").replace("False", "no"),
        FRAME.to_csv(index=False, sep=";", decimal=","),
        FRAME.to_csv(index=False, sep="\t", quoting=csv.QUOTE_ALL),
        FRAME.assign(count=FRAME["count"].map("{:,}".format)).to_csv(index=False),
        "Transmissions, by day\n\n" + CLEAN.replace("\n", ",,\n,,,\n"),
        CLEAN.replace(",", " , ").replace("label", "Label"),
        FRAME.iloc[:, ::-1].to_csv(index=False),
    ],
    ids=["clean", "windows", "european", "tabs", "thousands", "title and blanks", "spaces", "moved"],
)
def test_what_spreadsheets_save_reads_as_the_clean_table(load, content):
    check(load(content))


def test_parquet_reads_as_csv_does(tmp_path):
    frame = FRAME.assign(label=FRAME["label"].map({0: "ok", 1: "lost"}), id="x").set_axis(range(5, 53, 2))
    frame.to_parquet(tmp_path / "t.parquet")
    check(load_table(str(tmp_path / "t.parquet"), Layout(anomaly="lost", ignore=["id"])))
    with pytest.raises(BadInput, match="row 1, column id: 'x' is not a number"):
        load_table(str(tmp_path / "t.parquet"), Layout(anomaly="lost"))
    FRAME.assign(size=FRAME["size"].where(FRAME.index != 4)).to_parquet(tmp_path / "t.parquet")
    with pytest.raises(BadInput, match="row 5, column size"):
        load_table(str(tmp_path / "t.parquet"), Layout())


@pytest.mark.parametrize(
    ("labels", "anomaly"), [(("ok", "Lost"), "lost"), ((1, -1), -1), ((True, False), False)]
)
def test_any_label_can_mark_the_anomalies(load, labels, anomaly):
    frame = FRAME.assign(label=FRAME["label"].map(dict(enumerate(labels))), note="a; b")
    check(load(frame.to_csv(index=False), anomaly=anomaly, ignore=["note"]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("97.25,", "#N/A,", 1), r"row 3, column 1 \(size\): '#N/A' is not a number"),
        (CLEAN.replace(",700,", ",,"), r"row 3, column 2 \(count\): the cell is empty"),
        (CLEAN + "1,2\n", r"row 26, column 3 \(late\): the cell is empty"),
        (CLEAN + "1,2,True,0,9\n", "row 26, column 5: the header has no name"),
        (CLEAN + "1,2,True,2\n", r"row 26, column 4 \(label\): '2' is not 0, 1"),
        (FRAME.to_csv(), "row 2, column 1: the header has no name"),
        (
            "a;b;label\n" + "1;2;0\n" * 20 + "3;1,234;1\n",
            r"row 22, column 2 \(b\): '1,234' may hold decimals",
        ),
        (CLEAN.replace("label", "labels"), "no column 'label'.*did you mean 'labels'"),
        (CLEAN.replace("count", "size"), "2 columns named 'size'"),
        (CLEAN.encode("utf-16"), "save it as CSV UTF-8"),
        ("a,b,label\n1,2,0\n", "1 rows; it needs at least 20"),
        ("", "is empty"),
    ],
)
def test_a_fault_is_named_with_its_place(load, content, message):
    with pytest.raises(BadInput, match=message):
        load(content)


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_numbers_survive_either_decimal_mark(value):
    assert number(repr(value), ".") == value
    assert number(repr(value).replace(".", ","), ",") == value
    assert number(f"{value:,.2f}".translate(str.maketrans(",.", ".,")), ",") == float(f"{value:.2f}")


@pytest.mark.parametrize("cell", ["nan", "inf", "1e999", ".", "-", "e5", "1_000", "1,23", "01/02/2024"])
def test_what_is_no_finite_number_is_refused(cell):
    with pytest.raises(ValueError, match="not a number"):
        number(cell, ".")
