"""Folders and archives, as every BI reader gets at them."""

import io
import os
import random
import zipfile
from contextlib import suppress

import pytest

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.access import files
from lineage_graph.feeds.bi.access.files import files_in, files_in_zip

HIDDEN = [".a.yml", "~$a.yml", ".git/a.yml", "__MACOSX/._a.yml", "__MACOSX/b.yml", "a.png"]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def names(found):
    return [str(each.path) for each in found]


def test_hidden_files_and_other_kinds_are_left_out(tmp_path):
    members = dict.fromkeys(["z/B.YML", "a.yml", *HIDDEN], "x")
    for name in members:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("x")
    assert names(files_in(tmp_path, (".yml",))) == ["a.yml", "z/B.YML"]
    assert names(files_in_zip(zipped(members), (".yml",), "it")) == ["a.yml", "z/B.YML"]
    assert names(files_in(tmp_path / ".git", (".yml",))) == ["a.yml"]
    assert names(files_in(tmp_path / "a.png", (".yml",))) == ["a.png"]


def test_a_linked_folder_is_read_once_and_a_pipe_never(tmp_path):
    for name in ("project", "shared"):
        (tmp_path / name).mkdir()
    (tmp_path / "shared/a.yml").write_text("x")
    (tmp_path / "project/linked").symlink_to(tmp_path / "shared")
    (tmp_path / "shared/back").symlink_to(tmp_path / "project")
    (tmp_path / "project/gone.yml").symlink_to(tmp_path / "nothing")
    os.mkfifo(tmp_path / "project/pipe.yml")
    found = files_in(tmp_path / "project", (".yml",))
    assert names(found) == ["gone.yml", "linked/a.yml"]
    with pytest.raises(LineageError, match="cannot be read"):
        found[0].read()


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(LineageError, match="nowhere does not exist"):
        files_in(tmp_path / "nowhere", (".yml",))


@pytest.mark.parametrize(("limit", "value"), [("MAX_FILES", 1), ("MAX_FILE_BYTES", 9), ("MAX_ARCHIVE_BYTES", 19)])
def test_an_archive_over_a_limit_is_refused(monkeypatch, limit, value):
    archive = zipped({"a.yml": "x" * 10, "b.yml": "x" * 10})
    monkeypatch.setattr(files, limit, value)
    with pytest.raises(LineageError, match="over a limit"):
        files_in_zip(archive, (".yml",), "it")
    monkeypatch.setattr(files, limit, value + 1)
    assert len(files_in_zip(archive, (".yml",), "it")) == 2


def test_a_folder_has_limits_too(tmp_path, monkeypatch):
    for name in ("a.yml", "b.yml"):
        (tmp_path / name).write_text("x" * 10)
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 9)
    with pytest.raises(LineageError, match="over the limit"):
        files_in(tmp_path, (".yml",))[0].read()
    monkeypatch.setattr(files, "MAX_FILES", 1)
    with pytest.raises(LineageError, match="more than the limit"):
        files_in(tmp_path, (".yml",))


def test_extracts_and_nested_archives_are_not_unpacked(monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 10)
    archive = zipped({"a\\b.yml": "x", "big.hyper": "x" * 99, "inner.zip": zipped({"c.yml": "x"}), "../up.yml": "x"})
    assert [(str(each.path), each.read()) for each in files_in_zip(archive, (".yml",), "it")] == [("a/b.yml", b"x")]


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_method_that_cannot_be_bounded_is_refused(method):
    with pytest.raises(LineageError, match="Use a plain zip"):
        files_in_zip(zipped({"a.yml": "x"}, method), (".yml",), "it")[0].read()


def test_a_damaged_archive_is_an_error_or_reads_the_same():
    text, chance, refused = b"name: orders\n" * 9, random.Random(1), 0
    whole = zipped({"a.yml": text})
    for _ in range(1500):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] = chance.randrange(256)
        refused += 1
        with suppress(LineageError):
            assert all(each.read() == text for each in files_in_zip(bytes(damaged), (".yml",), "it"))
            refused -= 1
    assert refused > 100
    with pytest.raises(LineageError, match="no zip archive"):
        files_in_zip(whole[:-30], (".yml",), "it")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_the_same_in_each_encoding(tmp_path, encoding):
    (tmp_path / "a.yml").write_text("name: Café", encoding)
    assert files_in(tmp_path, (".yml",))[0].text() == "name: Café"
