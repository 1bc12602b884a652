"""Tableau: workbooks and data sources, from files or from a server."""

from collections.abc import Iterator
from pathlib import Path

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.access.files import File, files_in
from lineage_graph.feeds.bi.content import Content, Source
from lineage_graph.feeds.bi.tools.tableau.collection import Collection
from lineage_graph.feeds.bi.tools.tableau.document import PACKAGED, PLAIN, Document, Origin, root_of
from lineage_graph.progress import progress_bar


def read(source: Source) -> Content:
    if not source.is_address:
        return _read_files(source)
    from lineage_graph.feeds.bi.tools.tableau.client import Client  # files need no client
    from lineage_graph.feeds.bi.tools.tableau.site import Site

    with Client(source.location) as client:
        scope = source.scope or client.scope
        collection, site = Collection(scope), Site(client, scope)
        _offer_imports(collection, source, scope)
        collection.add_all(site.documents())
    return collection.content(site.unread)


def _read_files(source: Source) -> Content:
    path = Path(source.location)
    files, is_folder = _files(path), path.is_dir()
    scope = source.scope or (path.resolve().name if is_folder else path.stem)
    unread: list[str] = []

    def documents() -> Iterator[Document]:
        with progress_bar("Reading Tableau files", len(files)) as step:
            for file in sorted(files, key=lambda each: not each.path.suffix.lower().startswith(".tds")):
                try:
                    yield _document(file, f"{scope}/{file.path}" if is_folder else scope, source)
                except LineageError as error:
                    unread.append(str(error))
                step()

    collection = Collection(scope)
    _offer_imports(collection, source, scope, path)
    collection.add_all(documents())
    if len(unread) == len(files):
        raise LineageError(unread[0])
    return collection.content(unread)


def _offer_imports(collection: Collection, source: Source, scope: str, loaded: Path | None = None) -> None:
    for path in dict.fromkeys(Path(each).resolve() for each in source.imports):
        for file in _files(path, (".tds", ".tdsx")):
            if not (loaded and (path / file.path if path.is_dir() else path).is_relative_to(loaded.resolve())):
                name = f"{path.name}/{file.path}" if path.is_dir() else path.name
                collection.offer(_document(file, f"{scope}/imported/{name}", source))


def _files(path: Path, suffixes: tuple[str, ...] = PLAIN + PACKAGED) -> list[File]:
    if files := files_in(path, suffixes):
        return files
    raise LineageError(f"{path} holds no Tableau file ({', '.join(suffixes)}).")


def _document(file: File, key: str, source: Source) -> Document:
    return Document(root_of(file, source.encoding), Origin(key=key, name=file.path.stem, file_path=str(file.path)))
