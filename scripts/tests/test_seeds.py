"""Seeds as spreadsheets save them."""

import pytest

from lineage_graph.errors import LineageError
from lineage_graph.feeds.seeds.files import read_seeds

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
    "an extra column": CLEAN.replace("\n", ",note\n").encode(),
    "day first": CLEAN.replace("2026-03-14", "14/03/2026").replace("2026-02-01", "1/2/2026").encode(),
    "month first": CLEAN.replace("2026-03-14", "3/14/26").replace("2026-02-01", "2/1/26").encode(),
    "month names": CLEAN.replace("2026-03-14", '"March 14th, 2026"').replace("2026-02-01", "1-Feb-26").encode(),
    "dots and times": CLEAN.replace("2026-03-14", "14.03.2026").replace("2026-02-01", "2026-02-01T00:00:00").encode(),
    "day numbers": CLEAN.replace("2026-03-14", "46095").replace(",14", ",2 weeks").encode(),
}


def read(folder, content, name="owners.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    (entries,) = read_seeds(folder).values()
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
