import random

import openpyxl
import pandas as pd
import pytest

from fuzzycore.cli.commands.shared import Reading
from fuzzycore.cli.files.features import features
from fuzzycore.cli.files.reader import read_sheets, read_table

from ..forms import FORMS, save, save_sheets

COLUMNS = {
    "Größe (m²)": [1234.5, 2.25, None, 1.125, 0.5, 7.0],
    "city": ["Genève", "O'Hare, IL", "Genève", None, "Århus", "Århus"],
    "price €": [-3, 12000, 7, None, 1_500_000, 2],
}
ROWS = [list(COLUMNS), *zip(*COLUMNS.values(), strict=True)]


def columns(table, **options):
    return features(table, **options)[0].to_dict(as_series=False)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_table(form, tmp_path):
    assert columns(read_table(save(form, tmp_path, ROWS))) == COLUMNS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x\n1,5\n2,25\n", {"x": [1.5, 2.25]}),
        ("x\n1,5 €\n1.002,25 €\n", {"x": [1.5, 1002.25]}),
        ("x\n3,088.5\n7.5\n", {"x": [3088.5, 7.5]}),
        ('"Title"\n"a","b"\n"1","2"\n', {"a": [1], "b": [2]}),
        ("x y z\n1 2.5 a\n3 4 a\n", {"x": [1, 3], "y": [2.5, 4], "z": ["a", "a"]}),
        ("x\nRoom 1\nRoom 2\n", {"x": ["Room 1", "Room 2"]}),
        ("len, cm;w, cm\n1,5;2,5\n3,5;4,5\n", {"len, cm": [1.5, 3.5], "w, cm": [2.5, 4.5]}),
        ("a;b\n1.234;0,5\n2.000;1\n", {"a": [1234, 2000], "b": [0.5, 1]}),
        ("a;b\n1.234;0.5\n2.000;1\n", {"a": [1.234, 2], "b": [0.5, 1]}),
        ("a;b\n1. Low;0,5\n1. Low;2\n", {"a": ["1. Low"] * 2, "b": [0.5, 2]}),
        ("a,b\n1.234,5\n2.345,1\n", {"a": [1.234, 2.345], "b": [5, 1]}),
        ('a,b\n$5,12%\n"-$1,200.50",7.5%\n', {"a": [5, -1200.5], "b": [0.12, 0.075]}),
        ("a;b\n1'234.5;−2\n1e3;+4\n", {"a": [1234.5, 1000], "b": [-2, 4]}),
        ('a, b\n1, "x, y"\n3, "z"\n', {"a": [1, 3], "b": ["x, y", "z"]}),
        ('a,b\n1,5" nail\n3,screw\n', {"a": [1, 3], "b": ['5" nail', "screw"]}),
        ('a,b\r\n1,"two\nlines"\r\n3,x\r\n', {"a": [1, 3], "b": ["two\nlines", "x"]}),
        (" a   b\n 1   2\n30 4.5\n", {"a": [1, 30], "b": [2, 4.5]}),
        ("a b\n1 234\n2 345\n", {"a b": [1234, 2345]}),
        ("a,b\n1,2\n3\n", {"a": [1, 3], "b": [2, None]}),
        ("a,,a\n1,2,3\n4,5,6\n", {"a": [1, 4], "column 2": [2, 5], "a (2)": [3, 6]}),
        ("^a.*$,*\n1,2\n4,5\n", {"[^a.*$]": [1, 4], "[*]": [2, 5]}),
        ("Size,,Kind\na,b,c\n1,2,x\n", {"a": [1], "b": [2], "c": ["x"]}),
        ("Report, final\n\na,b\n1,2\n3,4\n", {"a": [1, 3], "b": [2, 4]}),
        # One column, with a comma in a title.
        ("Survey, 2024\n\nx\n1.5\n2\n", {"x": [1.5, 2]}),
        ("Survey, 2024\n\nx\nred\nred\n", {"x": ["red", "red"]}),
        ("Weight, kg\n1.5\n2\n", {"Weight, kg": [1.5, 2]}),
        ("Weight, kg\n1,5\n2\n", {"Weight, kg": [1.5, 2]}),
        ("Lab\nMay\nDraft\na, b\n1, 2\n", {"a": [1], "b": [2]}),
        ("a, b\n1, x\n3, x\n", {"a": [1, 3], "b": ["x", "x"]}),
        ("a,b\nNA,NA\n1,2\n", {"a": [None, 1], "b": [None, 2]}),
        ("a,b\nred,none\nNA,some\n", {"a": ["red", None], "b": ["none", "some"]}),
        ("a,b\n1,+\n3,-\n", {"a": [1, 3], "b": ["+", "-"]}),
        # No header, and headers of numbers.
        ("5.1,3.5\n4.9,3\n", {"column 1": [5.1, 4.9], "column 2": [3.5, 3]}),
        ("1,2,x\n3,4,x\n", {"column 1": [1, 3], "column 2": [2, 4], "column 3": ["x", "x"]}),
        ("land,2019,2020\nx,1,2\n", {"land": ["x"], "2019": [1], "2020": [2]}),
        ("0,1,2\n5,4,7\n6,9,8\n", {"0": [5, 6], "1": [4, 9], "2": [7, 8]}),
        (
            "gene,2,2,6,6\nYAL1,.5,.2,.1,.3\n",
            {"gene": ["YAL1"], "2": [0.5], "2 (2)": [0.2], "6": [0.1], "6 (2)": [0.3]},
        ),
        ("x^2,y\n1,2\n", {"x^2": [1], "y": [2]}),
        ("a,b\nEU,1\nNA,NA\nAS,3\n", {"a": ["EU", "NA", "AS"], "b": [1, None, 3]}),
        ("a,b\nEMEA,1\nNA,2\nAPAC,3\n", {"a": ["EMEA", "NA", "APAC"], "b": [1, 2, 3]}),
        ("a,b\nTRUE,1\nNA,2\nFALSE,3\n", {"a": ["TRUE", None, "FALSE"], "b": [1, 2, 3]}),
        ('"a" "b"\n"7" 1.5 "x y"\n"3" 2 "z"\n', {"a": [1.5, 2], "b": ["x y", "z"]}),
        ("a\tb\n7\t1\t2\n3\t5\t6\n", {"a": [1, 5], "b": [2, 6]}),
        (
            "n,a,b\nBP,7,3\nEni,5,6\nTotal,4,9\n",
            {"n": ["BP", "Eni", "Total"], "a": [7, 5, 4], "b": [3, 6, 9]},
        ),
        ("n,a,b\n" + "x,1,2\n" * 5 + "Total,5,2\n", {"n": ["x"] * 5, "a": [1] * 5, "b": [2] * 5}),
        # Last rows that are data, and that are not.
        ("n,a,b\n" + "x,1,2\n" * 5 + "合計,5,10\n", {"n": ["x"] * 5, "a": [1] * 5, "b": [2] * 5}),
        ("a,b\n" + "1,2\n" * 5 + "5,3\n", {"a": [1] * 5 + [5], "b": [2] * 5 + [3]}),
        ("n,a\nx,1\ny,2\nTotal,3\nMean,1.5\n", {"n": ["x", "y"], "a": [1, 2]}),
        ("n,a\nx,1\ny,2\nSummit,3\n", {"n": ["x", "y", "Summit"], "a": [1, 2, 3]}),
        ("n,a\nBP,1\nEni,2\nTotal,7\n", {"n": ["BP", "Eni", "Total"], "a": [1, 2, 7]}),
        ("n,a\nx,1\ny,2\nAnn Lee,\n", {"n": ["x", "y", "Ann Lee"], "a": [1, 2, None]}),
        ("a,b\n1,2\n3,4\nAll values in cm\n", {"a": [1, 3], "b": [2, 4]}),
    ],
)
def test_reads(read, text, expected):
    assert columns(read(text)) == expected


def test_r_leaves_the_title_of_row_names_out(read):
    table = read('"a"\t"b"\n"g1"\t1.5\t2\n"g2"\t3\t4\n')
    assert table.names == ["column 1", "a", "b"]
    assert table.numbers("a").to_list() == [1.5, 3]


def test_what_is_skipped_or_assumed_is_noted(read):
    table = read("Größen\n\nn,a\nx,1\ny,2\nTotal,3\n\nSource: us\n".encode("cp1252"))
    assert table.rows.to_list() == [4, 5]
    for said in ("Windows-1252", "below the table: 1, 8", "row 6, which sums"):
        assert sum(said in note for note in table.notes) == 1
    assert read("a,b\n1,2\n").notes == []


@pytest.mark.parametrize(
    ("text", "message", "option", "expected"),
    [
        ("a;b\n7;1\n1.234;2\n", "'1.234'.*--decimal", {"decimal": ","}, 1234),
        ("a\tb\n7\t1\n1,234\t2\n", "'1,234'.*--decimal", {"decimal": ","}, 1.234),
        ('a,b\n7,1\n"1,234",2\n', "'1,234'.*--decimal", {"decimal": "."}, 1234),
        ("0,10,20\n5,4,7\n6,9,8\n", "row 1 .*--header-row 1", {"header_row": 1}, 6),
        ("0,10,20\n5,4,7\n6,9,8\n", "--header-row 0", {"header_row": 0}, 6),
        ("a,b\nmm,kg\n1,2\n3,4\n", "row 2, .*'mm'.*--header-row", {"header_row": 2}, 3),
        ("Weight, kg\n1,5\n2,5\n", "--separator", {"separator": ";"}, 2.5),
        (",5,3\n1,2,4\n7,6,9\n", "--header-row 0", {"header_row": 0}, 7),
        ("a:b\n1:2\n3:4.5\n", "--separator", {"separator": ":"}, 3),
    ],
)
def test_an_ambiguity_names_the_option_that_settles_it(read, text, message, option, expected):
    with pytest.raises(ValueError, match=message):
        features(read(text), numbers_only=True)
    assert features(read(text, **option))[0][-1, 0] == expected


def test_other_code_pages_take_the_option(read):
    assert read("Цена,Длина\n1,2\n".encode("cp1251"), encoding="cp1251").names == ["Цена", "Длина"]
    for encoding in ("utf-8", "klingon", "hex"):
        with pytest.raises(ValueError, match="--encoding"):
            read("Цена,Длина\n1,2\n".encode("cp1251"), encoding=encoding)


@pytest.mark.parametrize("typo", ["1.2.3", "l2", "12 kg", "inf", "#DIV/0!", "5%", "(3)", "1,5"])
@pytest.mark.parametrize("at", [0, 3])
def test_a_typo_is_named(read, typo, at):
    cells = ["1.234", "2.345", "3.456", "4.567"]
    cells[at] = f'"{typo}"'
    with pytest.raises(ValueError, match=f"row {at + 4}, column 'a'") as error:
        features(read("Title\n\na,b\n" + "".join(f"{cell},7\n" for cell in cells)))
    assert repr(typo) in str(error.value)


@pytest.mark.parametrize(("form", "row"), [("blank rows", 8), ("xlsx with a title", 7)])
def test_rows_are_counted_as_in_the_file(form, row, tmp_path):
    rows = [["a", "b"], [1.5, 2], [3, 4], [5, 6], [7, "8o"]]
    with pytest.raises(ValueError, match=f"row {row}, column 'b': '8o'"):
        features(read_table(save(form, tmp_path, rows)))


def test_trouble_far_down_a_long_file_is_found(read):
    start = "a,b\n" + "1,2\n" * 60_000
    assert read((start + "3,Zoë\n").encode("cp1252")).labels("b")[-1] == "Zoë"
    with pytest.raises(ValueError, match="row 60002, column 'b': '2x'"):
        features(read(start + "3,2x\n"))
    with pytest.raises(ValueError, match="row 60002 has more cells than the header"):
        read(start + "3,2,5\n")


def test_an_open_quote_swallows_no_rows(read):
    with pytest.raises(ValueError, match="row 2 has a quotation mark"):
        read('a,b\n"open,1\n"x",2"\n')


def test_a_measurement_stays_one_when_most_cells_are_a_word(read):
    with pytest.raises(ValueError, match="row 3, column 'a': '<LOD'"):
        features(read("a,b\n1.5,1\n" + "<LOD,1\n" * 9 + "2.5,1\n3.5,1\n"))


def test_arff_declarations_count(read):
    head = "@relation r\n@attribute 'the class' {1,2,NA}\n@attribute x real\n@data\n"
    assert columns(read(head + "1,?\n% c\nNA, 2.5\n")) == {
        "the class": ["1", "NA"],
        "x": [None, 2.5],
    }
    for data, message in [
        ("1,2\n\n2,b\n", "row 7, .*'b'"),
        ("1\n", "line 5"),
        ("7,1 % x", "7 not found"),
    ]:
        with pytest.raises(ValueError, match=message):
            features(read(head + data))


def test_arff_as_weka_reads_it(read):
    head = """@relation r\n@attribute\tc {'a b',"it's",'?'} % kinds\n@attribute x integer\n"""
    head += "@attribute t date 'yyyy-MM-dd'\n@data\n"
    table = read(head + """'a b',1.50,? % one\n"it's" 2 '50%'\n'?',?,x\n{2 y}\n""")
    assert table.texts("c").to_list() == ["a b", "it's", "?", "a b"]
    assert table.cells["x"].to_list() == ["1.50", "2", None, "0"]
    assert table.texts("t").to_list() == [None, "50%", "x", "y"]


def test_the_user_may_list_the_missing_markers(read):
    text = "a,b\nNA,1.5\nAsia,-999.0\nnone,2\n"
    assert columns(read(text, missing=["none,-999"])) == {
        "a": ["NA", "Asia", None],
        "b": [1.5, None, 2],
    }


def test_what_cannot_be_told_is_asked_or_refused(read):
    for text, message in [
        ("a,b\n1,\x002\n" + "3,4\n" * 20, "line 2 has a NUL"),
        ("a;b|c\n1;2|3\n", "--separator"),
        ("a,b\n7,1,5\n3,2,5\n", "row 2 has more cells"),
        ("gene,0,10\nabc,0.5,0.1\n", "--header-row 1"),
    ]:
        with pytest.raises(ValueError, match=message):
            read(text)


def test_parquet_is_read_as_pandas_declares_it(tmp_path):
    part = pd.DataFrame({"x": [0.5, 1.5], "grade": pd.Categorical([3, 4])})
    pd.concat([part, part]).to_parquet(tmp_path / "a.parquet")
    frame, left_out = features(read_table(tmp_path / "a.parquet"))
    assert left_out == {"column 1": "the index"}
    assert frame.rows()[:2] == [(0.5, "3"), (1.5, "4")]
    part["month"] = pd.period_range("2024-12", periods=2, freq="M")
    part.to_parquet(tmp_path / "a.parquet")
    with pytest.raises(ValueError, match="'month' holds periods"):
        read_table(tmp_path / "a.parquet")


def test_sheets(tmp_path):
    sheets = {"Notes": [["Hello"]], "Ann": [["a", "b"], [1, 2]], "Bo": [["a", "b"], [3, 4]]}
    path = save_sheets(tmp_path / "book.xlsx", {**sheets, "Old": sheets["Bo"], "Empty": []})
    book = openpyxl.load_workbook(path)
    book["Old"].sheet_state = "hidden"
    book.save(path)
    assert [table.numbers("a")[0] for table in read_sheets(path, Reading())] == [1, 3]
    assert read_table(path, Reading(sheet="bo")).source.endswith("sheet 'Bo'")
    assert "--sheet" in read_table(path).notes[0]
    with pytest.raises(ValueError, match="no sheet 'Anne'. Did you mean 'Ann'"):
        read_table(path, Reading(sheet="Anne"))


def test_a_sheets_own_numbers_ignore_the_decimal_mark_of_its_text(tmp_path):
    path = save_sheets(tmp_path / "b.xlsx", {"S": [["a", "b"], [1.234, "2,5"], ["0,5", 1.125]]})
    assert columns(read_table(path)) == {"a": [1.234, 0.5], "b": [2.5, 1.125]}


@pytest.mark.parametrize("form", ["clean", "xlsx", "Parquet", "ARFF"])
def test_broken_files_get_one_line(form, tmp_path):
    path = save(form, tmp_path, ROWS)
    whole = path.read_bytes()
    for content in (b"", b"\n \n", whole[:24], random.Random(0).randbytes(999), b'a,b\n"1,2\n3,4'):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="table") as error:
            read_table(path)
        assert str(error.value).isprintable()
    path.unlink()
    with pytest.raises(FileNotFoundError, match="table.*cannot read"):
        read_table(path)
    path.mkdir()
    with pytest.raises(OSError, match="table.*cannot read"):
        read_table(path)


@pytest.mark.parametrize("form", ["xlsx", "Parquet", "ARFF"])
def test_content_outranks_the_name(form, tmp_path):
    assert columns(read_table(save(form, tmp_path, ROWS).rename(tmp_path / "[a]*.csv"))) == COLUMNS
