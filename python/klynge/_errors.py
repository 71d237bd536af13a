"""The library's statuses. A lack of memory is Python's own MemoryError."""


class Error(Exception):
    """Any failure that klynge reports."""

    def __str__(self) -> str:
        return super().__str__().replace("--fields", "fields=[...]")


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
