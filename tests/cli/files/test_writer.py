import csv
import datetime
import os
import signal

import numpy as np
import openpyxl
import polars as pl
import pytest

from fuzzycore.cli.files.features import features
from fuzzycore.cli.files.paths import check_outputs, replacing
from fuzzycore.cli.files.reader import read_table
from fuzzycore.cli.files.writer import check_table_output, write_table, write_workbook

from ..forms import FORMS, save, save_sheets
from .test_reader import COLUMNS, ROWS

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "{=1}", "<r><t>a</t></r>"]


def written(path):
    if path.suffix == ".xlsx":
        sheet = openpyxl.load_workbook(path).active
        assert all(cell.data_type != "f" for row in sheet for cell in row)
        return [list(row) for row in sheet.values]
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_can_be_written_and_read_again(form, suffix, tmp_path):
    out = tmp_path / f"out{suffix}"
    write_table(out, {"u": np.full(6, 0.25)}, read_table(save(form, tmp_path, ROWS)))
    assert features(read_table(out))[0].to_dict(as_series=False) == {**COLUMNS, "u": [0.25] * 6}


def test_values_are_not_damaged(read, tmp_path):
    header = ["id", "long", "", "x", "x", "tel", "cluster"]
    row = ["007", "12345678901234567891", "03/04/2024", "-1.50", 'a, "b"', "+44 123 456", "NA"]
    table = read(";".join(header) + "\n" + ";".join(row) + "\n")
    new = {"cluster": np.array([2]), "u": np.array([np.nan])}
    write_table(tmp_path / "o.csv", new, table)
    assert written(tmp_path / "o.csv") == [[*header, "cluster (2)", "u"], [*row, "2", ""]]
    write_table(tmp_path / "o.xlsx", new, table)
    assert written(tmp_path / "o.xlsx")[1] == [*row, 2, None]


@pytest.mark.parametrize("code", ["1.10", "12E3", "00503", "$5.50", "12%", "1,234.5", "+7"])
def test_a_workbook_keeps_what_a_number_would_change(code, read, tmp_path):
    table = read(f'code,x\n"{code}",5.0\n"{code}",0.30000000000000004\n')
    write_table(tmp_path / "o.xlsx", {}, table)
    assert written(tmp_path / "o.xlsx")[1:] == [[code, 5], [code, 0.1 + 0.2]]


def test_decimal_commas_stay_and_new_numbers_get_them(read, tmp_path):
    write_table(tmp_path / "o.csv", {"u": [0.25]}, read("a;b\n1.234,50;5,50 €\n"))
    assert (tmp_path / "o.csv").read_text("utf-8") == "a;b;u\n1.234,50;5,50 €;0,25\n"


def test_several_sheets(tmp_path):
    write_workbook(tmp_path / "o.xlsx", {"A": {"x": [1.5]}, "B": {"y": ["=1"]}})
    book = openpyxl.load_workbook(tmp_path / "o.xlsx")
    assert {sheet.title: list(sheet.values) for sheet in book} == {
        "A": [("x",), (1.5,)],
        "B": [("y",), ("=1",)],
    }


@pytest.mark.skipif(os.name != "posix", reason="needs modes and signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_draft_is_private_and_a_signal_removes_it(name, tmp_path):
    out, number = tmp_path / "o.csv", getattr(signal, name)
    out.write_text("old")
    out.chmod(0o600)

    def killed():
        with replacing(out) as draft:
            draft.write_text("half")
            assert not any(path.stat().st_mode & 0o077 for path in tmp_path.rglob("*"))
            signal.raise_signal(number)

    before = signal.signal(number, signal.SIG_DFL)
    with pytest.raises(SystemExit, match=str(128 + number)):
        killed()
    assert signal.signal(number, before) == signal.SIG_DFL
    assert (list(tmp_path.iterdir()), out.read_text()) == ([out], "old")


def test_typed_cells_keep_their_types(tmp_path):
    row = [datetime.datetime(2024, 3, 4, 5, 6), "007", True, 1.5]
    table = read_table(save_sheets(tmp_path / "a.xlsx", {"S": [list("abcd"), row]}))
    write_table(tmp_path / "o.xlsx", {}, table)
    assert written(tmp_path / "o.xlsx")[1] == row
    write_table(tmp_path / "o.csv", {}, table)
    assert written(tmp_path / "o.csv")[1] == ["2024-03-04 05:06:00", "007", "TRUE", "1.5"]

    zoned = datetime.datetime(2024, 3, 4, tzinfo=datetime.UTC)
    columns = {"a": [2**62 + 1], "b": [[1, 2]], "c": [datetime.date(1850, 1, 2)], "d": [zoned]}
    pl.DataFrame(columns).write_parquet(tmp_path / "a.parquet")
    for out in (tmp_path / "o.csv", tmp_path / "o.xlsx"):
        write_table(out, {}, read_table(tmp_path / "a.parquet"))
        *others, time = written(out)[1]
        assert others == [str(2**62 + 1), "[1, 2]", "1850-01-02"]
        assert datetime.datetime.fromisoformat(time) == zoned


def test_formulas_are_written_as_text(tmp_path):
    numbers = ["-1.5", "+2", "-1e-3", "-5%", "-"]
    write_table(tmp_path / "o.csv", {"=x": FORMULAS + numbers})
    defused = ["'" + text for text in ["=x", *FORMULAS[:-2]]]
    assert [row[0] for row in written(tmp_path / "o.csv")] == defused + FORMULAS[-2:] + numbers
    write_table(tmp_path / "o.xlsx", {"=x": FORMULAS})
    assert [row[0] for row in written(tmp_path / "o.xlsx")] == ["=x", *FORMULAS]


def test_never_over_an_input(read, tmp_path, monkeypatch):
    read("a,b\n1,2\n")
    monkeypatch.chdir(tmp_path)
    os.symlink("table.csv", "soft.csv")
    os.link("table.csv", "hard.csv")
    os.symlink(".", "here")
    for name in ("table.csv", "soft.csv", "hard.csv", "here/table.csv", "nowhere/../table.csv"):
        with pytest.raises(ValueError, match="that is an input"):
            check_outputs([name], ["table.csv"])
    with pytest.raises(ValueError, match="already an output"):
        check_outputs(["o.csv", "here/o.csv"], [])


def test_whole_or_not_at_all(tmp_path):
    out = tmp_path / "o.xlsx"
    out.write_text("old")
    out.chmod(0o600)

    def interrupted():
        with replacing(out) as draft:
            draft.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    with pytest.raises(ValueError, match="too long for a cell"):
        write_table(out, {"a": ["x" * 40_000]})
    assert (list(tmp_path.iterdir()), out.read_text()) == ([out], "old")
    write_table(out, {"a": [1]})
    assert (written(out), out.stat().st_mode & 0o777) == ([["a"], [1]], 0o600)


def test_bad_names(run, tmp_path):
    (tmp_path / "d.csv").mkdir()
    for name, message in [("o.txt", ".csv or .xlsx"), ("d.csv", "folder"), ("no/o.csv", "exist")]:
        assert message in run.error("closure", "any.csv", "--output", name)
    with pytest.raises(ValueError, match="do not fit"):
        check_table_output("o.XLSX", 2**20, 3)
