"""The search index."""

import os
import threading
from collections.abc import Callable, Iterable
from itertools import starmap
from typing import Any, NamedTuple, Self, TypeVar

from klynge import _native
from klynge._arguments import Documents, Path, as_json, existing, for_reader, read
from klynge._errors import Error
from klynge._results import Hit, SearchResult

T = TypeVar("T")


class Term(NamedTuple):
    word: str
    documents: int
    idf: float


class Changes(NamedTuple):
    added: int
    replaced: int
    unchanged: int


class Index:
    """An index, open for searching by any number of threads. A search sees the newest commit."""

    def __init__(self, path: Path) -> None:
        self.path = os.path.abspath(path)
        self._index = _native.open_index(existing(self.path))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.path,)

    def search(self, query: str, *, cluster: bool = True, **parameters: object) -> SearchResult:
        """Finds words, "phrases", OR, NOT and brackets, and sorts the hits into topics.

        It takes the parameters of `klynge.cluster`, and the command's `top`, `match`, `ranking`,
        `snippet_length` and `text`.
        """
        settings = as_json(parameters if cluster else {**parameters, "no-cluster": True})
        parts, rows, total = _native.search(self._index, query, settings)
        hits = [tuple.__new__(Hit, row) for row in rows]  # Hit._make, without its Python frame
        return SearchResult._from_native(parts, hits=hits, total=total)

    def terms(self, share: float = 0) -> list[Term]:
        """The words that are in more than `share` of the documents, the most common first."""
        return list(starmap(Term, _native.terms(self._index, share)))

    def check(self) -> None:
        """Reads all of the index against its checksums, and raises DamagedError at a fault."""
        _native.check_index(self._index)


class IndexWriter:
    """Makes or changes an index. Nothing shows before a commit, or survives without one.

    A `with` block commits at its end, unless an exception ends it, and closes the writer.
    """

    def __init__(self, path: Path, *, language: str = "auto") -> None:
        self._owner = os.getpid()
        self._lock = threading.Lock()
        self._writer: _native.Writer | None = _native.open_writer(
            os.fsencode(os.path.abspath(path)), as_json({"language": language}))

    def _call(self, function: Callable[..., T], *arguments: object) -> T:
        if self._owner != os.getpid():
            raise Error("a writer belongs to the process that opened it")
        with self._lock:
            if self._writer is None:
                raise Error("the writer is closed")
            return function(self._writer, *arguments)

    def add(self, documents: Documents, *, fields: Iterable[str] | None = None,
            **reading: object) -> Changes:
        """Adds what `klynge.cluster` takes, each document in place of a committed one with its id.

        That is its id field, else a pandas index with a name, else its URL, else its text's hash.
        """
        settings = as_json({"fields": fields, **for_reader(reading)})
        if isinstance(documents, os.PathLike):
            return Changes(*self._call(_native.put_file, existing(documents), settings))
        records = read(documents, reading, ids_from_index=True)
        return Changes(*self._call(_native.put_documents, records, settings))

    def delete(self, id: str | int) -> int:
        """Returns the number of documents that had the id."""
        return self._call(_native.delete, str(id))

    def commit(self, *, merge: bool = False) -> None:
        """With `merge`, the index is rewritten without the text of deleted documents."""
        self._call(_native.commit, merge)

    def close(self) -> None:
        """Drops what is not committed, and lets another writer in."""
        self._writer = None  # a call on another thread keeps it until that returns

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is None and self._writer is not None:
                self.commit()
        finally:
            self.close()
