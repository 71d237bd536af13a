"""Markdown tables, printed a row at a time so that a long run shows its progress."""

from collections.abc import Iterator
from contextlib import contextmanager

from bench.programs import Failed


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |", flush=True)


@contextmanager
def table(*headings: str) -> Iterator[None]:
    print_row(*headings)
    print("|---" * len(headings) + "|")
    yield
    print()


@contextmanager
def row(*names: str) -> Iterator[list[str]]:
    """Gives the cells to add to. A program that fails ends its row, and the table goes on."""
    cells = list(names)
    try:
        yield cells
    except Failed as error:
        cells.append(f"failed: {error}")
    print_row(*cells)


def duration(ms: float) -> str:
    return f"{ms:.3g} ms" if ms < 999.5 else f"{ms / 1000:.3g} s"


def megabytes(mb: float) -> str:
    return f"{mb:,.0f} MB"


def times(ratio: float) -> str:
    return f"{ratio:.3g}x" if ratio < 100 else f"{ratio:,.0f}x"


def verdict(target: str, met: bool) -> str:
    return target if met else f"{target}, **missed**"


def at_least(ratio: float, target: float) -> list[str]:
    return [times(ratio), verdict(f"{target:g}x", ratio >= target)]
