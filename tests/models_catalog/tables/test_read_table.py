import csv
import re

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from models_catalog.errors import InputError
from models_catalog.tables import Column, Kind, read_table
from models_catalog.tables.limits import MAX_FILE_BYTES
from models_catalog.tables.rows import BLOCK_LENGTH

COLUMNS = [
    Column("movie_id", Kind.ID, aliases=("item",)),
    Column("title"),
    Column("score", Kind.NUMBER, required=False),
]
CLEAN = "movieId,title,score\n862,Amélie,3.5\n7,Léon’s café,\n"
ROWS = [(862, "Amélie", 3.5), (7, "Léon’s café", None)]


@pytest.fixture
def read(tmp_path):
    def read(content, columns=COLUMNS):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, columns, name="table.csv")

    return read


SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "a byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-le"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "header case and spaces": CLEAN.replace("movieId,title", " Movie ID , TITLE"),
    "an alias": CLEAN.replace("movieId", "item"),
    "title rows": 'Title\nMy "best, movies\n\n' + CLEAN,
    "Excel's separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "a repeated header": CLEAN.replace("\n7", "\nmovieId,title,score\n7"),
    "ids as floats": CLEAN.replace("862", "862.0"),
    "two files joined": "\ufeff" + CLEAN.replace("\n7", "\n\ufeffmovieId,title,score\n7"),
    "two quoted files joined": CLEAN.replace("\n7", '\n\ufeff"movieId","title","score"\n7'),
    "a separator after every row": CLEAN.replace("5\n", "5,\n\n").replace("é,\n", "é,,\n"),
    "wide empty rows": CLEAN.replace("\n", "\n,,,,,\n"),
    "NA": CLEAN.replace(",\n", ",NA\n"),
    "quotes and padding": CLEAN.replace("Amélie", ' "Amélie"').replace("862", " 862 "),
    "an unread column of dates": CLEAN.replace("\n", ",01/02/2024\n"),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_gives_the_clean_result(read, content):
    assert read(content).frame.drop("line").rows() == ROWS


@pytest.mark.parametrize(
    ("kind", "separator", "cells", "values"),
    [
        (Kind.INTEGER, ",", ['"1,234,567"', "3.944E+08", "$12"], [1234567, 394400000, 12]),
        (Kind.INTEGER, ";", ["1.234.567", "25.000", "862,0"], [1234567, 25000, 862]),
        (Kind.INTEGER, ";", ["1 234", "1.234"], [1234, 1234]),
        (Kind.INTEGER, ",", ["862.000"], [862]),
        (Kind.IMDB_ID, ",", ["tt0000862", "TT7", "114709"], [862, 7, 114709]),
        (Kind.NUMBER, ";", ["1,234", "0,5"], [1.234, 0.5]),
        (Kind.NUMBER, "\t", ["1.234", "4"], [1.234, 4]),
        (Kind.NUMBER, ",", ['"1,234"', "0.5"], [1234, 0.5]),
    ],
)
def test_a_column_shows_how_its_numbers_are_written(read, kind, separator, cells, values):
    content = "".join(f"{cell}{separator}x\n" for cell in ["n", *cells])
    assert read(content, [Column("n", kind)]).frame["n"].to_list() == values


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "table.csv is empty"),
        ("movieId,title\n\n", "table.csv has no rows"),
        ("1,Heat\n", "has no header row"),
        ("\nmovieId,name\n1,Heat\n", "line 2: no column is named title"),
        ("movieId,title,Title\n1,a,b\n", "line 1: two columns are named title"),
        ("movieId,title\n1,a\n\nx,b\n", "line 4: movieId is 'x', which is not an id"),
        ("movieId,title\n1.5,a\n", "line 2: movieId is '1.5'"),
        ("movieId,title\n-1,a\n", "line 2: movieId is '-1'"),
        ("movieId,title\n99999999999,a\n", "line 2: movieId is '99999999999'"),
        ("movieId;title\n1.000;a\n", "line 2: movieId is '1.000', which can be read two ways"),
        ("movieId,title,score\n1,a,inf\n", "line 2: score is 'inf'"),
        ('movieId,title\n1,"two\nlines"\n2,\n', "line 4: title is empty"),
        ("movieId,title\n1,Matrix, The\n", "line 2: the row has more cells than the header"),
        ('movieId,title\n1,"a"\n2,b,c\n', "line 3: the row has more cells than the header"),
        ("movieId,title,note\n1,Matrix, The,\n", "line 2: the row has more cells"),
        ("movieId,title,note\n1,Matrix, The,\n2,b,c\n", "line 2: the row has more cells"),
        ("movieId,title,note\n2,b\n\n1,Matrix, The,", "line 4: the row has more cells"),
        ('movieId,title,note\n2,"b",c\n1,Matrix, The,\n', "line 3: the row has more cells"),
        ("movieId,title,note\n2,b,c,\n1,Matrix, The,,\n", "line 3: the row has more cells"),
        ("movieId,title\n1,a,,x\n2,b,,y\n", "line 2: the row has more cells"),
        ("movieId,title\ntt0000862,a\n", "line 2: movieId is 'tt0000862', which is an IMDb id"),
        ('movieId,title\n1,a\n2,"open\n3,c\n', "line 3: a cell opens with a quotation mark"),
        ("x" * 200_000, "line 1: the line is longer than"),
        (b"PK\x03\x04\x00\xff", "is an archive, or a workbook that cannot be read"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(read, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(content)


def test_a_caller_refuses_a_row_by_its_line_and_values(read):
    table = read("Notes\n" + CLEAN)
    table.refuse(pl.col("score") > 5, "never")
    with pytest.raises(InputError, match=r"^table.csv, line 3: 3.5 is too high\.$"):
        table.refuse(pl.col("score") > 3, "{score} is too high.")


def test_an_optional_column_that_the_file_lacks_is_not_in_the_table(read):
    table = read("movieId,title\n1,NA\n")
    assert "score" not in table
    assert table.frame.rows() == [(2, 1, "NA")]


def test_lines_and_encoding_hold_beyond_the_first_block(read):
    row = f"1,{'a' * 997}\n"
    count = BLOCK_LENGTH // len(row) + 10
    table = read(f'movieId,title\n{row * count}2,"Léon, too"\n'.encode("cp1252"))
    assert table.frame.height == count + 1
    assert table.frame.row(-1) == (count + 2, 2, "Léon, too")


def test_a_wide_row_is_compared_with_those_of_later_blocks(read):
    wide = f"1,{'a' * 1020},\n"
    with pytest.raises(InputError, match="line 2: the row has more cells"):
        read(f"movieId,title\n{wide * (BLOCK_LENGTH // len(wide) + 1)}2,b\n")


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="the limit is 2,048 MB"):
        read_table(tmp_path / "huge.csv", COLUMNS)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(
    rows=st.lists(
        st.tuples(
            st.integers(0, 2**31 - 1),
            st.text('ab é’ü,;|"\n', min_size=1).map(str.strip).filter(bool),
            st.floats(allow_nan=False, allow_infinity=False),
        ),
        min_size=1,
    ),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_whatever_a_csv_writer_wrote_is_read_back(tmp_path, rows, separator, encoding):
    with (tmp_path / "t.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("movieId", "title", "score"), *rows])
    assert read_table(tmp_path / "t.csv", COLUMNS).frame.drop("line").rows() == rows
