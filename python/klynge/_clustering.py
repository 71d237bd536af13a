"""Clustering, and placing new documents in clusters that were found before."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from typing import Any

from klynge import _native
from klynge._arguments import Documents, Path, as_json, read, row_labels, take_reading
from klynge._results import Result


def cluster(documents: Documents, **parameters: object) -> Result:
    """Sorts documents into named topics.

    `documents` holds texts or dicts, is a pandas frame or series, or is the `pathlib.Path` of a
    file or folder. `fields=["title", "body"]` names the text, which is otherwise found from the
    data. Other keywords are those of `klynge.parameters()`, such as `algorithm="stc"`, `depth=2`,
    `ban=["* offer *"]` or `auto={"resolution": 2}`. A path also takes the command's `separator`,
    `header`, `encoding`, `split` and `text`.
    """
    records = read(documents, take_reading(parameters), to_cluster=True)
    parts, _ = _native.cluster(records, as_json(parameters), False)
    return Result._from_native(parts, _row_labels=row_labels(documents))


def parameters() -> list[dict[str, Any]]:
    """Every parameter with its name, type, default, range or choices, and meaning."""
    return list(json.loads(_native.parameters()))


class Model:
    """Saved topics. Make one with `fit` or `load`; threads may share it, and it can be pickled."""

    def __init__(self, content: bytes, fields: Iterable[str] = (), name: Path = "model") -> None:
        self._content = content
        self._fields = list(fields)
        self._model = _native.decode_model(content, os.fsencode(name))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._content, self._fields)

    @classmethod
    def fit(cls, documents: Documents, **parameters: object) -> tuple[Model, Result]:
        """Clusters as `klynge.cluster` does, and returns the model with the result."""
        records = read(documents, take_reading(parameters), to_cluster=True)
        parts, content = _native.cluster(records, as_json(parameters), True)
        result = Result._from_native(parts, _row_labels=row_labels(documents))
        return cls(content, result.fields), result

    @classmethod
    def load(cls, path: Path) -> Model:
        """Reads a file of `save`, or of the command's --save-model."""
        with open(path, "rb") as file:
            return cls(file.read(), name=path)

    def save(self, path: Path) -> None:
        """Replaces the file whole or not at all."""
        _native.write_file(os.fsencode(path), self._content)

    def assign(self, documents: Documents, *, fields: Iterable[str] | None = None,
               assign_all: bool = False, threads: int = 0, **reading: object) -> Result:
        """Places documents in the model's topics. Those that get no document are left out."""
        records = read(documents, reading)
        if fields is None and self._fields:  # a few new rows say little about what is text
            present = set(_native.field_names(records))
            fields = [name for name in self._fields if name in present] or None
        settings = as_json({"fields": fields, "assign-all": assign_all, "threads": threads})
        return Result._from_native(_native.assign(self._model, records, settings),
                                   _row_labels=row_labels(documents))
