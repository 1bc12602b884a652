"""Seeds as spreadsheets save them."""

import io
import random
import re
import unicodedata
from datetime import date, datetime, time, timedelta
from zipfile import ZipFile

import pytest
from openpyxl import Workbook
from openpyxl.worksheet.hyperlink import Hyperlink

from lineage_graph.errors import LineageError
from lineage_graph.feeds.seeds import sheets
from lineage_graph.feeds.seeds.files import read_seeds
from lineage_graph.text_files import read_text

CLEAN = (
    "asset,person,email,status,checked_on,notice_days\n"
    "orders,Zoë Sample,zoe@example.com,confirmed,2026-03-14,14\n"
    'stg_*,"Sample, Jo",jo@example.com,left,2026-02-01,\n'
)
SAVED = {
    "a BOM and CRLF": ("\ufeff" + CLEAN.replace("\n", "\r\n")).encode(),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").replace("Sample\t Jo", "Sample, Jo").encode("utf-16"),
    "semicolons": CLEAN.replace(",", ";").replace('"Sample; Jo"', "Sample, Jo").encode(),
    "a title row": ("Data owners,,,,,\n,,,,,\n" + CLEAN).encode(),
    "blank rows": CLEAN.replace("\n", "\n\n,,,,,\n").encode(),
    "case and spaces": CLEAN.replace("checked_on", " Checked On ")
    .replace("left", " LEFT\u00a0")
    .replace("zoe@", "Zoe@")
    .encode(),
    "a total row": (CLEAN + "Total,,,,,14\n").encode(),
    "a Markdown fence": f"```csv\n{CLEAN}```\n".encode(),
    "an extra column": CLEAN.replace("\n", ",note\n").encode(),
    "day first": CLEAN.replace("2026-03-14", "14/03/2026").replace("2026-02-01", "1/2/2026").encode(),
    "month first": CLEAN.replace("2026-03-14", "3/14/26").replace("2026-02-01", "2/1/26").encode(),
    "month names": CLEAN.replace("2026-03-14", '"March 14th, 2026"').replace("2026-02-01", "1-Feb-26").encode(),
    "dots and times": CLEAN.replace("2026-03-14", "14.03.2026").replace("2026-02-01", "2026-02-01T00:00:00").encode(),
    "accents apart from their letters": unicodedata.normalize("NFD", CLEAN).encode(),
    "day numbers": CLEAN.replace("2026-03-14", "46095").replace(",14", ",2 weeks").encode(),
}


def read(folder, content, name="owners.csv", encoding=None):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    (entries,) = read_seeds(folder, encoding).values()
    return filled(entries)


def filled(entries):
    return sorted(({k: v for k, v in each.items() if v and k != "entry_hash"} for each in entries), key=repr)


@pytest.mark.parametrize("content", [CLEAN, *SAVED.values()], ids=["clean", *SAVED])
def test_every_way_of_saving_reads_the_same(tmp_path, content):
    assert read(tmp_path, content) == [
        {
            "asset": "orders",
            "status": "confirmed",
            "person": "Zoë Sample",
            "email": "zoe@example.com",
            "notice_days": 14,
            "dated_on": "2026-03-14 00:00:00",
        },
        {
            "asset": "stg_*",
            "status": "left",
            "person": "Sample, Jo",
            "email": "jo@example.com",
            "dated_on": "2026-02-01 00:00:00",
        },
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            CLEAN.replace("2026-02-01", "01/02/2026"),
            'row 3: checked_on "01/02/2026" is ambiguous. Write it as 2026-02-01 or 2026-01-02',
        ),
        (CLEAN.replace("2026-02-01", "2026-02-30"), 'row 3: checked_on "2026-02-30" is no date'),
        (
            "Title\n\n" + CLEAN.replace("left", "gone"),
            'row 5: status "gone" is unknown. Use one of: confirmed, guessed, left',
        ),
        (CLEAN.replace(",14", ",soon"), 'row 2: notice_days "soon" is no whole number'),
        (CLEAN.replace("asset", "table"), "has no column asset"),
        (CLEAN.replace("email", "person", 1), "two columns named person"),
        (CLEAN.replace("Zoë Sample", "Sample, Zoë"), "row 2: it has more cells than the header"),
        (CLEAN.replace('Jo"', "Jo"), "row 3: a double quote is never closed"),
        ("", "is empty"),
        (b"PK\x03\x04\x14\x00\x00\x08", "is not a text file"),
        ("x" * 5_000_001, "over the limit of 5 MB"),
    ],
    ids=lambda value: value[-20:] if isinstance(value, str) else None,
)
def test_what_cannot_be_read_is_named(tmp_path, content, message):
    with pytest.raises(LineageError, match=r"owners\.csv") as refusal:
        read(tmp_path, content)
    assert message in str(refusal.value)


def test_times_and_lists(tmp_path):
    (assets,) = read(tmp_path, "Name,Type,Ready by\nPack,Semantic Model,8:30 PM\n", "Assets.CSV")
    assert assets == {"asset": "Pack", "kind": "semantic_model", "ready_by": "20:30"}
    (tmp_path / "Assets.CSV").unlink()
    links = read(tmp_path, 'from,to,columns\norders,Pack,"id; total,"\n', "links.csv")
    assert [each["column_name"] for each in links] == ["id", "total"]


@pytest.mark.parametrize(
    ("person", "encoding"),
    [("Łukasz Dvořák", "cp1250"), ("José Müller", "mac-roman"), ("José", "iso8859-1"), ("山田", "shift_jis")],
)
def test_a_file_that_is_not_unicode_is_named_and_its_encoding_can_be_chosen(tmp_path, capsys, person, encoding):
    text = f"asset,person\norders,{person}\n"
    read(tmp_path, text.encode(encoding))
    said = capsys.readouterr().err
    assert all(words in said for words in ("owners.csv", "Windows-1252", "--encoding"))
    for content in (text.encode(encoding), text.encode()):
        assert read(tmp_path, content, encoding=encoding) == [{"asset": "orders", "person": person}]
    assert capsys.readouterr().err == ""


def test_a_file_of_two_encodings_is_named(tmp_path, capsys):
    read(tmp_path, "upstream,downstream\nprévu,Pack\n".encode() + "orders,Zoë\n".encode("cp1252"), "links.csv")
    assert "links.csv is not Unicode" in capsys.readouterr().err


def test_unicode_is_never_taken_for_anything_else(tmp_path, capsys):
    words, chance = ["prévu", "°", "→", "ÅÄÖ", "\x1b[31m", "🙂", "山田", "═══", "select", "½"], random.Random(1)
    for _ in range(40):
        text = "-- " + " ".join(chance.choices(words, k=chance.choice([1, 3, 30])))
        for saved, chosen in [("utf-8", None), ("utf-8-sig", None), ("utf-16", None), ("utf-16-be", "utf-16-be")]:
            (tmp_path / "a.sql").write_bytes(text.encode(saved))
            assert read_text(tmp_path / "a.sql", 10**6, chosen) == text
    assert capsys.readouterr().err == ""


def test_all_that_is_passed_over_is_named(tmp_path, capsys):
    for name in ("Lineage - links.csv", "assets (1).csv", "systems.xls", "old.xlsx", ".DS_Store"):
        (tmp_path / name).write_text("x")
    header = "asset,person,criticallity,owner,\n"
    assert len(read(tmp_path, f"Title\n{header}a,Ann,high,Bo,x\nb,TBD\n{header},,high\n\n,,,\n")) == 1
    said = capsys.readouterr().err
    for words in (
        *("Lineage - links.csv", "assets (1).csv", "systems.xls", "old.xlsx"),
        'columns "criticallity", "owner", number 5 (no header)',
        *("row 1 (above the header)", "row 5 (the header again)", "rows 4, 6 (nobody is named)"),
    ):
        assert words in said
    assert "DS_Store" not in said


def test_the_column_that_init_writes_for_people_is_not_named(tmp_path, capsys):
    assert len(read(tmp_path, "asset,person,why\na,Ann,3 models depend on it\n")) == 1
    assert capsys.readouterr().err == ""


def test_a_line_break_separates_the_items_of_a_list(tmp_path):
    links = read(tmp_path, 'upstream,downstream,columns\norders,"Board\npack","amount\r\nnet\n"\n', "links.csv")
    assert [(each["target"], each["column_name"]) for each in links] == [
        ("Board pack", "amount"),
        ("Board pack", "net"),
    ]


@pytest.mark.parametrize("text", ["0.25", ".5", "0,75", "8.50", "0.333333"])
def test_a_time_that_may_be_a_number_is_refused(tmp_path, text):
    with pytest.raises(LineageError, match=r"row 2: ready_by .* is ambiguous"):
        read(tmp_path, f'asset,ready_by\nx,"{text}"\n', "assets.csv")


@pytest.mark.parametrize("text", ["27-03-01", "14/03/26", "26.03.14", "01-02-2026"])
def test_a_date_whose_order_is_unknown_is_refused(tmp_path, text):
    with pytest.raises(LineageError, match=r"row 2: planned_on .* is ambiguous"):
        read(tmp_path, f"asset,change,planned_on\na,drop,{text}\n", "planned_changes.csv")


def save_workbook(file, merged=None, **tabs):
    book = Workbook()
    for title, rows in tabs.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if merged:
        sheet.merge_cells(merged)
    book.save(file)


def test_a_workbook_gives_its_dates_times_and_merged_cells(tmp_path, capsys):
    owners = [["Owners"], ["Asset", "Person", "Checked on", "Notice"], ["a", "Ann", date(2026, 2, 1), 14]]
    owners += [[None, "Bo", datetime(2026, 1, 2, 9, 30)]]
    save_workbook(tmp_path / "Owners.xlsx", "A3:A4", Notes=[["Read me"]], Sheet1=owners)
    assets = [["asset", "ready_by"], ["x", time(6)], ["y", timedelta(hours=8.5)]]
    save_workbook(tmp_path / "lineage.xlsx", Assets=assets, Systems=[["system", "mapped"], ["BI", True]])
    assert {seed: filled(rows) for seed, rows in read_seeds(tmp_path).items()} == {
        "owners": [
            {"asset": "a", "person": "Ann", "notice_days": 14, "dated_on": "2026-02-01 00:00:00"},
            {"asset": "a", "person": "Bo", "dated_on": "2026-01-02 00:00:00"},
        ],
        "assets": [{"asset": "x", "ready_by": "06:00"}, {"asset": "y", "ready_by": "08:30"}],
        "systems": [{"asset": "*", "target": "BI", "status": "yes"}],
    }
    assert f"Passed over {tmp_path / 'Owners.xlsx'}, sheet Notes" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("person", "limits", "message"),
    [
        ("=A1", {}, "cell B2: its formula has no saved value"),
        ("#REF!", {}, 'row 2: person "#REF!" is a formula\'s error'),
        ("Ann", {"MAX_UNPACKED_BYTES": 100}, "unpacks to more than the limit"),
        ("Ann", {"MAX_CELLS": 3}, "over the limit of 3 cells"),
    ],
)
def test_a_workbook_that_cannot_be_read_is_named(tmp_path, monkeypatch, person, limits, message):
    for name, limit in limits.items():
        monkeypatch.setattr(sheets, name, limit)
    save_workbook(tmp_path / "owners.xlsx", Tab=[["asset", "person"], ["a", person]])
    with pytest.raises(LineageError, match=rf"owners\.xlsx.*{message}"):
        read_seeds(tmp_path)


def test_a_file_that_is_no_workbook_is_named(tmp_path):
    with pytest.raises(LineageError, match=r"owners\.xlsx cannot be read as a workbook"):
        read(tmp_path, CLEAN, "owners.xlsx")


def test_a_linked_url_gives_its_address(tmp_path, capsys):
    book = Workbook()
    for row in (["asset", "URL"], ["a", "Open"], ["b", '=HYPERLINK("https://bi/b","Open")'], ["c", "Open"]):
        book.active.append(row)
    book.active["A2"].hyperlink = "https://elsewhere"
    book.active["B2"].hyperlink = Hyperlink("B2", target="https://bi/a?token=x", location="top")
    book.active["B4"].hyperlink = Hyperlink("B4", location="Sheet!A1")
    book.save(saved := io.BytesIO())
    with ZipFile(saved) as plain, ZipFile(tmp_path / "assets.xlsx", "w") as file:  # openpyxl saves no formula's value
        for part in plain.namelist():
            text = re.sub(rb"<v ?/>|<v></v>", b"<v>Open</v>", plain.read(part))
            file.writestr(part, text.replace(b'<c r="B3"', b'<c r="B3" t="str"'))
    urls = {each["asset"]: each["url"] for each in read_seeds(tmp_path)["assets"]}
    assert urls == {"a": "https://bi/a#top", "b": "https://bi/b", "c": None}
    assert "row 4: passed over the url" in capsys.readouterr().err


@pytest.mark.parametrize("second", ["Person,Asset,\nBo,b,", "owner,team,asset\nBo,BI,b"])
def test_a_second_table_with_other_columns_is_refused(tmp_path, second):
    with pytest.raises(LineageError, match=r"owners\.csv, row 4: a second table starts here"):
        read(tmp_path, f"asset,person,\na,Ann,\n\n{second}\n")


def test_a_second_header_in_the_same_order_is_no_row(tmp_path):
    assert [each["asset"] for each in read(tmp_path, "asset,person\na,Ann\nAsset,Owner\nb,Bo\n")] == ["a", "b"]


def tag_rows(folder, content):
    rows = read(folder, content, "tags.csv")
    return sorted((row["asset"], row.get("column_name", ""), row["status"], row["kind"]) for row in rows)


def test_a_tags_row_gives_one_for_each_column_and_tag(tmp_path):
    content = (
        'Table,Columns,Tags,Clears\npeople,"mail; phone","PII, Level : Top",n\nsums,n,,pii.\nkeys,id,pii,Yes\nall,,x,\n'
    )
    assert tag_rows(tmp_path, content) == [
        ("all", "", "tag", "x"),
        ("keys", "id", "clears", "pii"),
        *(("people", column, "tag", tag) for column in ("mail", "phone") for tag in ("level:top", "pii")),
        ("sums", "n", "clears", "pii"),
    ]


@pytest.mark.parametrize("row", ["people,mail,,", "people,mail,,yes", "people,mail,tbd,no"])
def test_a_tags_row_must_name_a_tag(tmp_path, row):
    with pytest.raises(LineageError, match="row 2: it names no tag"):
        tag_rows(tmp_path, f"asset,column,tag,clears\n{row}\n")
