"""What callers pass, in the forms that the native module takes."""

from __future__ import annotations

import dataclasses
import json
import os
import sys
from collections.abc import Iterable, Mapping, Set
from numbers import Number
from typing import Any, TypeAlias

from klynge import _native
from klynge._errors import ParameterError

Path: TypeAlias = "str | os.PathLike[str]"
# Texts, dicts, a pandas frame or series; or the pathlib.Path of a file or folder.
Documents: TypeAlias = "Iterable[object] | os.PathLike[str]"

READING = _native.READER_SETTINGS.split("|")


def existing(path: Path) -> bytes:
    os.stat(path)  # for Python's own FileNotFoundError
    name = os.fsencode(path)
    return b"./-" if name == b"-" else name  # not standard input


def as_json(parameters: Mapping[str, object]) -> str:
    def plain(value: Any) -> object:
        if hasattr(value, "tolist"):
            return value.tolist()
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, Iterable) and not isinstance(value, bytes):
            return list(value)
        raise ParameterError(f"a parameter cannot be of type {type(value).__name__}")

    return json.dumps(parameters, default=plain) if parameters else "{}"


def is_pandas(value: object, *kinds: str) -> bool:
    """Whoever holds one of its objects has imported pandas already."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, tuple(getattr(pandas, k) for k in kinds))


def row_labels(documents: Any) -> Any:
    return documents.index if is_pandas(documents, "DataFrame", "Series") else None


def simplify(value: Any, position: int, in_field: int) -> object:
    """A step towards None, a string, a number, a list or a dict."""
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "_asdict"):
        return value._asdict()
    if isinstance(value, tuple):
        return list(value)
    if isinstance(value, Set):
        return sorted(value, key=str)
    if is_pandas(value, "Series"):
        return value.to_dict()
    if hasattr(value, "tolist") and type(plain := value.tolist()) is not type(value):
        return plain
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if in_field or isinstance(value, Number) or hasattr(value, "isoformat"):
        return str(value)
    raise TypeError(f"document {position} is of type {type(value).__name__}, not a text or a dict")


def _values(column: Any) -> list[object]:
    # Times are never text, and making their objects would take longer than clustering.
    return [None] * len(column) if column.dtype.kind in "mM" else list(column.tolist())


def _read_frame(frame: Any, ids_from_index: bool) -> _native.Set:
    columns = [(".".join(map(str, name)) if isinstance(name, tuple) else str(name), _values(column))
               for name, column in frame.items()]
    if ids_from_index:  # last, since the first id field counts
        columns.append(("_id", frame.index.tolist()))
    rows = zip(*(values for _, values in columns)) if columns else [()] * len(frame)
    return _native.read_objects(rows, tuple(name for name, _ in columns), simplify)


def take_reading(parameters: dict[str, object]) -> dict[str, object]:
    """Removes and returns the keywords that say how a file is read."""
    return {name: parameters.pop(name) for name in READING if name in parameters}


def for_reader(reading: Mapping[str, object]) -> dict[str, object]:
    for name in reading.keys() - READING:
        raise ParameterError(f'unknown parameter "{name}"')
    return {name: ("no", "yes")[value] if isinstance(value, bool) else value
            for name, value in reading.items()}


def read(documents: Any, reading: Mapping[str, object] | None = None, *, to_cluster: bool = False,
         ids_from_index: bool = False) -> _native.Set:
    """With `ids_from_index`, a pandas index that has a name gives the ids."""
    if isinstance(documents, os.PathLike):
        settings = as_json(for_reader(reading or {}))
        return _native.read_file(existing(documents), settings, to_cluster)
    if reading:
        raise ParameterError(f"{', '.join(for_reader(reading))}: only for reading a pathlib.Path")
    if isinstance(documents, (str, bytes)):
        raise TypeError("give a list of texts, or a pathlib.Path to read a file; not one string")
    if isinstance(documents, Mapping):
        raise TypeError("give a list of documents, not one dict")
    labels = row_labels(documents)
    ids_from_index = ids_from_index and labels is not None and labels.name is not None
    if is_pandas(documents, "Series") and ids_from_index:
        documents = documents.to_frame("text")
    if is_pandas(documents, "DataFrame"):
        return _read_frame(documents, ids_from_index)
    if getattr(documents, "ndim", 1) > 1 and documents.dtype.kind in "biufc":
        raise TypeError("klynge clusters texts, not a matrix of numbers: leave out the vectorizer")
    if hasattr(documents, "tolist"):
        documents = documents.tolist()
    return _native.read_objects(documents, None, simplify)
