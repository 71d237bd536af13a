"""The library's statuses. A lack of memory is Python's own MemoryError."""

import re


def _with_keywords(message: str) -> str:
    """The library's messages name the command's options."""
    message = re.sub(r"--header (yes|no)\b", r'header="\1"', message)
    return re.sub(r"--(fields|text|split|separator|header|encoding)\b", r"\1=...", message)


class Error(Exception):
    """Any failure that klynge reports."""

    def __str__(self) -> str:
        return _with_keywords(super().__str__())


class ParameterError(Error, ValueError):
    """A parameter is unknown, or its value is wrong."""


class InputError(Error, ValueError):
    """Documents, a query or a file cannot be used as they are."""


class LimitError(InputError):
    """The input is past one of klynge's limits."""


class DamagedError(InputError):
    """A model or an index is not as it was written."""


class FileError(Error, OSError):
    """A file cannot be read or written."""


class InputWarning(UserWarning):
    """The work goes on, but a file was skipped or an id came twice."""

    def __str__(self) -> str:
        return _with_keywords(super().__str__())
