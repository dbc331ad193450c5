import gzip
import io
import json
import re
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from models_catalog.encoding import reading_tables
from models_catalog.errors import InputError
from models_catalog.tables import Column, Kind, names_in, read_table
from models_catalog.tables.rows import BLOCK_LENGTH

COLUMNS = [Column("id", Kind.ID), Column("title"), Column("score", Kind.NUMBER, required=False)]
RECORDS = [
    {"id": 862, "title": 'Брат, "два"\nstrings', "score": None},
    {"id": 7, "title": "007", "score": 1.234},
]


@pytest.fixture
def read(tmp_path):
    def read(content, columns=COLUMNS, **options):
        path = tmp_path / "upload"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, columns, name="table", **options)

    return read


def saved(write):
    write(file := io.BytesIO())
    return file.getvalue()


def parquet(records):
    return saved(lambda file: pq.write_table(pa.Table.from_pylist(records), file))


def sheets(**rows_by_name):
    book = openpyxl.Workbook()
    for name, rows in rows_by_name.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def workbook(records):
    return sheets(data=[list(records[0]), *(list(record.values()) for record in records)])


def json_lines(records):
    present = ({key: value for key, value in r.items() if value is not None} for r in records)
    return "".join(f"{json.dumps(record)}\n" for record in present).encode()


def json_array(records):
    return json.dumps(records, indent=2, ensure_ascii=False).encode("utf-8-sig")


FORMATS = [parquet, workbook, json_lines, json_array]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("write", FORMATS)
def test_every_format_gives_the_same_rows_and_leaves_no_copy(read, write, pack, data_dir):
    assert read(pack(write(RECORDS))).frame.drop("line").to_dicts() == RECORDS
    assert not list(data_dir.iterdir())


@pytest.mark.parametrize(("write", "line"), [(f, 4 if f is workbook else 3) for f in FORMATS])
def test_an_error_names_the_row_as_its_format_counts_it(read, write, line):
    with pytest.raises(InputError, match=f"line {line}: id is '-1'"):
        read(write([*RECORDS, {"id": -1, "title": "x", "score": 1}]))


@pytest.mark.parametrize("write", [parquet, workbook, lambda r: gzip.compress(json_lines(r))])
def test_the_limit_holds_once_unpacked(read, write):
    content = write([{"id": 1, "title": "a" * 30_000}] * 100)
    assert len(content) < 2**20
    with pytest.raises(InputError, match=r"Unpacked, table takes.* 1 MB"):
        read(content, max_bytes=2**20)


@pytest.mark.parametrize("write", [parquet, workbook, lambda r: gzip.compress(json_lines(r))])
def test_a_file_cut_short_is_refused(read, write):
    with pytest.raises(InputError, match=r"incomplete|cannot be read"):
        read(write(RECORDS)[:-30])


def zipped(file):
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("table.csv", "id,title\n1,a\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"id": 1, "title": "a"}\n\n{"id": 2,\n', "line 3: this is not a table in JSON"),
        ('{\n  "1": [2, 3]\n}', "line 1: this is not a table in JSON"),
        ('{"1": [2, 3]}', "has none of the columns id, title. It has: 1."),
        ("[[1, 2]]", "line 1: each row must be a JSON object"),
        ("[]", "has no rows"),
        ('{"id": ' + "[" * 10**5, "not a table in JSON"),
        (saved(zipped), "is an archive"),
        (b"\xd0\xcf\x11\xe0\xa1", "Save it as .xlsx"),
        (sheets(), "is empty"),
        (f"id,title\n1,{'a' * 200_001}\n", "line 2: title is longer than 200,000"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_what_is_not_a_table_is_refused_as_such(read, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(content)


def test_a_workbook_may_have_a_title_side_notes_and_other_sheets(read):
    rows = [["My films"], [], ["id", "title"], [1, 1984, None, "a note"], [2.0, "Up"]]
    with reading_tables() as remarks:
        table = read(sheets(films=rows, notes=[["other"]]))
    assert table.frame.rows() == [(4, 1, "1984"), (5, 2, "Up")]
    assert remarks == ["Read only the sheet 'films' of table, the first of several."]


def test_parquet_columns_of_other_types_do_no_harm(read):
    record = {"id": 1, "title": b"Up", "picture": b"\xff\xd8", "more": {"a": [1]}, "none": None}
    assert read(parquet([record])).frame.rows() == [(1, 1, "Up")]


@pytest.mark.parametrize("quote", ["", '"'])
def test_an_unused_cell_may_be_long(read, quote):
    content = f"id,title,page\n1,a,{quote}{'x' * 500_000}{quote}\n2,b,\n"
    assert read(content).frame["title"].to_list() == ["a", "b"]


def test_between_tabs_a_quotation_mark_may_be_text(read):
    table = read('id\ttitle\n1\t"Up" again\n2\t"Open\n3\tPlain\n4\t"Two\nlines"\n5\tLast')
    assert table.frame.select("line", "title").rows() == [
        (2, '"Up" again'), (3, '"Open'), (4, "Plain"), (5, "Two\nlines"), (7, "Last")
    ]  # fmt: skip


@pytest.mark.parametrize(
    "cell",
    [
        "Ann O'Day|Bo, Jr.",
        "Ann O'Day, Bo, Jr.",
        "[Ann O'Day, Bo, Jr.]",
        """["Ann O'Day", 'Bo, Jr.']""",
        """["Ann O'Day"\n 'Bo, Jr.']""",
        """[{'name': "Ann O'Day", 'id': None}, {'name': 'Bo, Jr.'}]""",
        ["Ann O'Day", "Bo, Jr.", "Bo, Jr."],
        [{"name": "Ann O'Day"}, {"name": "Bo, Jr."}],
    ],
)
def test_names_in_a_cell(read, cell):
    table = read(parquet([{"cast": cell}]), [Column("cast")])
    assert names_in(table, "cast").to_list() == [["Ann O'Day", "Bo, Jr."]]


@pytest.mark.parametrize("cell", ["['Ann', 'B", "[{'id': 1}]", "['a', open('x')]"])
def test_a_broken_list_of_names_is_refused(read, cell):
    with pytest.raises(InputError, match=r"line 1: cast is .* not a whole list of names"):
        names_in(read(parquet([{"cast": cell}]), [Column("cast")]), "cast")


def test_an_assumed_encoding_is_shown_and_can_be_corrected(read):
    content = "id,title\n1,Déjà Vu\n".encode("mac-roman")
    with reading_tables() as remarks:
        read(content)
    assert "as Windows-1252: DŽjˆ." in remarks[0]
    with reading_tables("mac-roman"):
        assert read(content).frame["title"].to_list() == ["Déjà Vu"]


@pytest.mark.parametrize(("title", "encoding"), [("Солярис", "cp1251"), ("Κυνόδοντας", "cp1253")])
def test_another_alphabet_is_refused_until_its_encoding_is_named(read, title, encoding):
    content = f"id,title\n1,{title}\n".encode(encoding)
    with pytest.raises(InputError, match="line 2") as refusal:
        read(content)
    assert "--encoding" in refusal.value.for_shell and "--" not in str(refusal.value)
    with reading_tables(encoding):
        assert read(content).frame["title"].to_list() == [title]


@pytest.mark.parametrize("rows", [3, BLOCK_LENGTH // 100 + 9])
@pytest.mark.parametrize(
    ("usual", "stray", "named"),
    [("utf-8", "cp1252", ""), ("cp1252", "utf-8", ""), ("utf-8", "cp1252", "utf-8")],
)
def test_one_row_in_another_encoding_is_refused_by_its_line(read, rows, usual, stray, named):
    content = ("id,title\n" + f"1,Léon {'a' * 93}\n" * rows).encode(usual)
    with reading_tables(named), pytest.raises(InputError, match=f"line {rows + 2}: "):
        read(content + "2,Größe\n".encode(stray))


@pytest.mark.parametrize("name", ["klingon", "zip", "utf-8\0"])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(InputError, match="There is no encoding"), reading_tables(name):
        pass
