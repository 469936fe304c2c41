import random

import pytest

from fuzzycore.cli.files.features import columns_of, features, features_like, identifier
from fuzzycore.cli.files.labelled import matrix
from fuzzycore.cli.files.ratings import ratings
from fuzzycore.cli.files.reader import read_table

from ..forms import FORMS, save

SHUFFLED = random.Random(0).sample(range(1, 31), 30)
SCATTERED = random.Random(0).sample(range(100, 9000), 30)


@pytest.mark.parametrize(
    ("name", "values", "is_one"),
    [
        ("n", range(1, 31), True),
        ("n", range(1001, 1031), True),
        ("n", SHUFFLED, True),
        ("", SCATTERED, True),
        ("CustomerID", SCATTERED, True),
        ("patient_id", [4, 4, 9, 9], True),
        ("Sample No.", SCATTERED, True),
        ("Invoice No.", SCATTERED, True),
        ("Kundennr", SCATTERED, True),
        ("peak SNR", SCATTERED, False),
        ("#", [1, 2, 4], True),
        ("part", ["007", "012", "450"], True),
        ("who", [f"P{n}" for n in SCATTERED], True),
        ("when", ["2024-01-02"] * 2, True),
        ("income", SCATTERED, False),
        ("income", sorted(SCATTERED), False),
        ("age", range(18, 48), False),
        ("dose", range(0, 300, 10), False),
        ("acid", SCATTERED, False),
        ("price index", SCATTERED, False),
        ("number of rooms", SCATTERED, False),
        ("ID", [2.5, 3.1, 4.0], False),
        ("NO", [3, 5, 3], False),
        ("debt", ["00202", "00043", "00000", "00000"], False),
        ("month", ["01", "02", "01"], False),
        ("colour", ["red", "blue"] * 9, False),
    ],
)
def test_identifiers(read, name, values, is_one):
    table = read(f"{name},y\n" + "".join(f"{value},0.5\n" for value in values))
    assert bool(identifier(table, table.names[0])) == is_one


@pytest.mark.parametrize(
    ("header", "row", "message"),
    [
        ("Geneid,x", "{n},0.5", "could be IDs"),
        ("x,joined", "0.5,{day}", "could be dates"),
        ("x,joined", "0.5,2024{n:04}", "could be dates"),
        ("x,joined", "0.5,{day}.375", "could be dates"),
    ],
)
def test_numbers_that_may_be_no_measurement_are_asked_about(header, row, message, read):
    rows = [row.format(n=n, day=45_000 + n % 90) for n in SCATTERED]
    table = read("\n".join([header, *rows]))
    [name] = set(table.names) - {"x"}
    with pytest.raises(ValueError, match=f"{message}.*--ignore '{name}'.*--use '{name}'"):
        features(table)
    assert features(table, use=[name])[0].columns == table.names
    assert features(table, ignore=[name])[0].columns == ["x"]


def test_ids_after_the_row_numbers_of_pandas_are_asked_about(read):
    rows = "".join(f"{at},{n},0.5\n" for at, n in enumerate(SCATTERED))
    with pytest.raises(ValueError, match="'Geneid' all differ"):
        features(read(",Geneid,x\n" + rows))


def test_options_choose_the_columns(read):
    table = read("ID,Grade,x,note,void,town\n7,1,0.5,1,,a\n9,2,1.5,2?,,b\n8,2,1,3,,a\n")
    frame, left_out = features(table, ignore=["note"], nominal=["Grade"])
    assert frame.row(0, named=True) == {"Grade": "1", "x": 0.5, "town": "a"}
    assert left_out == {"ID": "an ID", "void": "empty"}
    frame, left_out = features(table, ignore=["note"], use=["ID"], numbers_only=True)
    assert frame.columns == ["ID", "Grade", "x"]
    assert left_out["town"] == "not numbers"


def test_finding_a_column(read):
    table = read("Sepal  Length,x,X\n1,2,3\n")
    assert [table.find(name) for name in ("sepal_length", "X", "2")] == ["Sepal Length", "X", "x"]
    with pytest.raises(ValueError, match="no column 'sepal lenght'. Did you mean 'Sepal Length'"):
        table.find("sepal lenght")
    with pytest.raises(ValueError, match="mean 'x' or 'X'"):
        table.find(" x")


def test_a_second_file_takes_the_first_ones_kinds(read):
    known = features(read("x,size,ok\n1.5,1,True\n2,L,False\n3,M,True\n4,M,True\n"))[0]
    new = features_like(read("extra;OK;Size;x\nq;TRUE;1,0;\nr;maybe;2;\n"), columns_of(known))
    assert new.schema == known.schema
    assert new.rows() == [(None, "1", "True"), (None, "2", "maybe")]
    with pytest.raises(ValueError, match="row 2, column 'x': 'big'"):
        features_like(read("x,size,ok\nbig,L,True\n"), columns_of(known))
    with pytest.raises(ValueError, match="no column 'size'"):
        features_like(read("x,ok\n1,True\n"), columns_of(known))


@pytest.mark.parametrize("form", FORMS)
def test_ratings_in_every_form(form, tmp_path):
    cells = [[1200.5, "good", "(3, 5, 7)"], [900, "very poor", "1;3;5"], [950, 4.5, "fair"]]
    weights = [0.5, "high", "0.1;0.2;0.3"]
    rows = [
        [name, *row]
        for name, row in zip(
            ["Zoë", "NA", "Weight", "C"], [*cells[:2], weights, cells[2]], strict=True
        )
    ]
    found = ratings(read_table(save(form, tmp_path, [["car", "price", "feel", "look"], *rows])))
    assert found.labels == ["Zoë", "NA", "Weight", "C"]
    assert list(found.columns) == ["price", "feel", "look"]
    assert list(zip(*found.columns.values(), strict=True)) == [tuple(map(str, x[1:])) for x in rows]


@pytest.mark.parametrize(
    ("text", "names", "first"),
    [
        (",p,q\nA,3;5;7,1;2;3\nB,1;3;5,2;4;6\n", ["A", "B"], ["3;5;7", "1;2;3"]),
        (",p,q\nA,(3, 5, 7),2\nB,(1,3,5),4\n", ["A", "B"], ["(3, 5, 7)", 2]),
        (";p;q\nA;(3, 5, 7);good\nB;(1, 3, 5);poor\n", ["A", "B"], ["(3, 5, 7)", "good"]),
        ("\tp\tq\nA\t0,5;0,7;1\t2,5\n", ["A"], ["0.5;0.7;1", 2.5]),
        ("Ratings\n,p,q\nA,good,fair\nB,3,5\nC,4,6\n", ["A", "B", "C"], ["good", "fair"]),
        ("p,q,car\n5,3,A\n1,2,weight\n", ["A", "weight"], [5, 3]),
        ("car,p,q\n1,good,3\n2,poor,4\n", ["1", "2"], ["good", 3]),
        ("No,car,p,q\n1,A,5,3\n2,B,6,4\n", ["A", "B"], [5, 3]),
        ("p,q\n250,3\n200,4\n", ["row 2", "row 3"], [250, 3]),
        ("p,q\ngood,3\npoor,4\n", ["row 2", "row 3"], ["good", 3]),
    ],
)
def test_ratings_as_typed(read, text, names, first):
    found = ratings(read(text))
    assert found.labels == names
    assert [(name, cells[0]) for name, cells in found.columns.items()] == [
        ("p", str(first[0])),
        ("q", str(first[1])),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",p\nA,1\nA,2\n", "row 3.*'A' cannot name"),
        (',p\nA,"100,200,300"\n', "one number or several"),
        (";p\nA;1.234\n", "--decimal"),
    ],
)
def test_bad_ratings(read, text, message):
    with pytest.raises(ValueError, match=message):
        ratings(read(text))


@pytest.mark.parametrize("form", FORMS)
def test_matrix_in_every_form(form, tmp_path):
    rows = [["", "Zoë", "b", "c"], ["Zoë", 1, 0.8, 0], ["b", 0.25, 1, 0.5], ["c", 0, 0.5, 1]]
    labels, values = matrix(read_table(save(form, tmp_path, rows)))
    assert (labels, values.tolist()) == (rows[0][1:], [row[1:] for row in rows[1:]])


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (",1,2\n1,1,0.2\n2,0.7,1\n", ["1", "2"]),
        (",20,10\n20,1,0.2\n10,0.7,1\n", ["20", "10"]),
        ("from,B,A\na,0.2,1\nb,1,0.7\n", ["a", "b"]),
        ("a,b\n1,0.2\n0.7,1\n", ["a", "b"]),
        ("a,b\na,1,0.2\nb,0.7,1\n", ["a", "b"]),
        ("a,1,0.2\nb,0.7,1\n", ["a", "b"]),
        ("1,0.2\n0.7,1\n", ["1", "2"]),
    ],
)
def test_matrix_as_typed(read, text, labels):
    found, values = matrix(read(text))
    assert (found, values.tolist()) == (labels, [[1, 0.2], [0.7, 1]])


def test_bad_matrices(read):
    with pytest.raises(ValueError, match="1 rows and 2 columns"):
        matrix(read(",a,b\na,1,0\n"))
    with pytest.raises(ValueError, match="row 3.*'c' has no column"):
        matrix(read(",a,b\na,1,0\nc,0,1\n"))
    half = read(",a,b,c\na,1,,\nb,0.5,1,\nc,0.2,0.4,1\n")
    with pytest.raises(ValueError, match="row 2, column 'b': the empty cell"):
        matrix(half)
    assert matrix(half, empty=0)[1][0].tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["4.6 cm", "5cm", "n/a", "-1.25 cm"], [4.6, 5, None, -1.25]),
        (["4,6 °C", "5,25 °C", "7 °C"], [4.6, 5.25, 7]),
        (["80 m²", "95 m²", "120", "61 m²"], [80, 95, 120, 61]),
        (["1 year", "2 years", "5 years", "9 years"], [1, 2, 5, 9]),
        (["90 mg/dL", "110 mg/dL", "99 mg/dL"], [90, 110, 99]),
        (["1 200 kg", "950 kg", "12 500 kg"], [1200, 950, 12500]),
        (["'-2.5 °C", "'-1 °C", "3 °C"], [-2.5, -1, 3]),
        (["4th", "5th", "6th"], None),
        (["12A", "14A", "15A", "15B"], None),
        (["1 pm", "2 pm", "3 pm"], None),
        (["12 Elm St", "14 Elm St", "15 Elm St"], None),
    ],
)
def test_numbers_may_carry_a_unit(cells, numbers, read):
    table = read("x;y\n" + "".join(f"{cell};{at % 2}\n" for at, cell in enumerate(cells)))
    assert (table.numbers("x").to_list() if table.kind("x") == "number" else None) == numbers


def test_another_unit_is_never_taken_for_the_columns(read):
    table = read("x,y\n4.6 cm,1\n5 cm,0\n46 mm,1\n7 cm,0\n")
    with pytest.raises(ValueError, match=r"row 4, column 'x': '46 mm' is not a number in cm"):
        features(table)


def test_alternatives_may_be_named_by_size(read):
    found = ratings(read("model,weighs\n16 GB,1.5 kg\n32 GB,2 kg\n64 GB,3 kg\n"))
    assert found == (["16 GB", "32 GB", "64 GB"], {"weighs": ["1.5", "2", "3"]})


@pytest.mark.parametrize(
    ("name", "start", "reason"),
    [
        ("date", 45300, "dates"),
        ("OrderDate", 20240101, "dates"),
        ("date of birth", 25000, "dates"),
        ("sales to date", 45300, None),
        ("days since date", 10, None),
    ],
)
def test_dates_written_as_numbers_are_no_measurements(name, start, reason, tmp_path):
    path = tmp_path / "t.csv"
    path.write_text(f"x,{name}\n" + "".join(f"0.5,{start + day}\n" for day in (3, 9, 1, 9)))
    assert identifier(read_table(path), name) == reason


def test_a_matrix_may_have_its_labels_on_the_right(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("b,a,item\n0.25,1,a\n1,0.5,b\n")
    labels, values = matrix(read_table(path))
    assert (labels, values.tolist()) == (["a", "b"], [[1, 0.25], [0.5, 1]])
