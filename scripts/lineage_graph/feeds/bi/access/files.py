"""Read a file, a folder or a zip, within limits. Nothing is unpacked to disk."""

import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from lineage_graph.errors import LineageError
from lineage_graph.text_files import HOW_TO_CHOOSE, decoded, read_bytes

MAX_FILE_BYTES = 100 * 10**6  # of one that is read; an archive's extracts and images are not
MAX_ARCHIVE_BYTES = 1000 * 10**6  # of all that is read from one archive
MAX_FILES = 100_000


class File(NamedTuple):
    path: PurePosixPath  # within its folder or archive
    read: Callable[[], bytes]  # raises LineageError
    on_disk: Path | None = None  # for files_in_zip(), which needs no limit on the archive itself

    def text(self, encoding: str | None = None) -> str:
        reading = decoded(self.read(), encoding or "cp1252")
        if reading is None:
            raise LineageError(f"{self.path} is not text in Unicode or {encoding or 'Windows-1252'}: {HOW_TO_CHOOSE}.")
        return str(reading)


def files_in(path: Path, suffixes: tuple[str, ...]) -> list[File]:
    """Those of a folder, at any depth, that end in one of these; or else the file itself, whatever its name."""
    if path.is_file():
        return [File(PurePosixPath(path.name), partial(read_bytes, path, MAX_FILE_BYTES), path)]
    if not path.is_dir():
        raise LineageError(f"{path} does not exist. An address begins with https://.")
    found = []
    for file in _walked(path):
        name = PurePosixPath(file.relative_to(path).as_posix())
        found += [File(name, partial(read_bytes, file, MAX_FILE_BYTES), file)] if _is_wanted(name, suffixes) else []
        if len(found) > MAX_FILES:
            raise LineageError(f"{path} has more than the limit of {MAX_FILES:,} files.")
    return sorted(found, key=lambda each: each.path)


def files_in_zip(archive: Path | bytes, suffixes: tuple[str, ...], title: str) -> list[File]:
    """The archive stays open for as long as its files are kept."""
    try:
        opened = zipfile.ZipFile(io.BytesIO(archive) if isinstance(archive, bytes) else archive)
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        raise LineageError(f"{title} is no zip archive, or is damaged.") from None
    members = [(PurePosixPath(each.filename.replace("\\", "/")), each) for each in opened.infolist()]
    wanted = [(name, each) for name, each in members if not each.is_dir() and _is_wanted(name, suffixes)]
    sizes = [each.file_size for _, each in wanted]  # zipfile gives no more than these say
    if len(members) > MAX_FILES or sum(sizes) > MAX_ARCHIVE_BYTES or max(sizes, default=0) > MAX_FILE_BYTES:
        raise LineageError(
            f"{title} is over a limit: {MAX_FILES:,} files, {MAX_FILE_BYTES // 10**6} MB for one, "
            f"or {MAX_ARCHIVE_BYTES // 10**6:,} MB for all, once unpacked."
        )

    def read(member: zipfile.ZipInfo) -> bytes:
        # zipfile unpacks bzip2 and LZMA whole, whatever size they claim.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise LineageError(f"{member.filename} in {title} is compressed in an unusual way. Use a plain zip.")
        try:
            with opened.open(member) as file:
                return file.read(member.file_size)
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError):
            raise LineageError(f"{member.filename} in {title} is damaged or encrypted.") from None

    return [File(name, partial(read, each)) for name, each in sorted(wanted, key=lambda pair: pair[0])]


def _walked(folder: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise LineageError(f"{error.filename} cannot be read: {error.strerror}.")

    seen: set[Path] = set()  # links may form a cycle
    for parent, folders, names in os.walk(folder, onerror=fail, followlinks=True):
        real = Path(parent).resolve()
        is_new = real not in seen
        seen.add(real)
        folders[:] = sorted(each for each in folders if is_new and not each.startswith("."))
        files = (Path(parent, name) for name in names if is_new)
        yield from (each for each in files if each.is_file() or not each.exists())  # a pipe would never end


def _is_wanted(name: PurePosixPath, suffixes: tuple[str, ...]) -> bool:
    """macOS and editors leave copies under hidden names."""
    is_hidden = any(part.startswith((".", "~")) or part == "__MACOSX" for part in name.parts)
    return name.name.lower().endswith(suffixes) and not is_hidden
