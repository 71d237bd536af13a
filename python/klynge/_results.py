"""What clustering and searching return: plain data, which can be pickled."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from klynge import _display


@dataclass(slots=True)
class Cluster:
    labels: list[str]  # best first
    words: list[str] = field(repr=False)  # the heaviest of the centroid; k-means algorithms only
    score: float
    documents: list[int]  # positions, strongest first, those of sub-clusters included
    strengths: list[float] = field(repr=False)  # one for each document, above 0 and at most 1
    titles: list[str] = field(repr=False)  # of the first three documents, each as a short line
    clusters: list[Cluster]

    @property
    def label(self) -> str:
        return self.labels[0]


def _clusters(rows: list[tuple[Any, ...]]) -> list[Cluster]:
    return [Cluster(labels, words, score, documents, strengths, titles, below and _clusters(below))
            for labels, words, score, documents, strengths, titles, below in rows]


def _strongest(clusters: list[Cluster]) -> dict[int, tuple[int, float]]:
    """For each member, its strongest cluster, the better one in a tie, and its strength."""
    best: dict[int, tuple[int, float]] = {}
    for number, cluster in enumerate(clusters):
        for document, strength in zip(cluster.documents, cluster.strengths):
            if document not in best or strength > best[document][1]:
                best[document] = number, strength
    return best


def _paths(clusters: list[Cluster]) -> Iterator[tuple[int, list[str], float]]:
    """Each member with the labels on its strongest way down, and its strength at the top."""
    below = [{document: labels for document, labels, _ in _paths(c.clusters)} for c in clusters]
    for document, (number, strength) in _strongest(clusters).items():
        yield document, [clusters[number].label, *below[number].get(document, [])], strength


@dataclass(repr=False)
class Result:
    """Documents go by their positions in the input, from 0, as for a frame's `iloc`."""

    clusters: list[Cluster]  # best first
    unassigned: list[int]
    document_count: int
    ids: list[str] | None  # where documents have ids or URLs, or are files
    fields: list[str]  # those that were clustered
    merges: list[tuple[int, int, float, int]]  # SciPy's linkage, with agglomerative.dendrogram
    _row_labels: Any = field(default=None, compare=False, kw_only=True)

    @classmethod
    def _from_native(cls, parts: tuple[Any, ...], **more: Any) -> Self:
        return cls(_clusters(parts[0]), *parts[1:], **more)

    def assignments(self) -> list[int]:
        """For each document, the position in `clusters` of its strongest cluster, or -1."""
        numbers = [-1] * self.document_count
        for document, (number, _) in _strongest(self.clusters).items():
            numbers[document] = number
        return numbers

    def to_frame(self) -> Any:
        """A pandas frame of each document's topic, subtopic and strength, on the input's index."""
        import pandas

        rows: list[tuple[object, ...]] = [(None, None, None)] * self.document_count
        for document, labels, strength in _paths(self.clusters):
            rows[document] = labels[0], " > ".join(labels[1:]) or None, strength
        frame = pandas.DataFrame(rows, self._row_labels, ["topic", "subtopic", "strength"])
        return frame.astype({"strength": float})

    def _summary(self) -> str:
        return (f"{_display.count(self.document_count, 'document')}, "
                f"{_display.count(len(self.clusters), 'topic')}, "
                f"{len(self.unassigned):,} unassigned")

    def _outline(self) -> list[_display.Node]:
        return [_display.outline(cluster) for cluster in self.clusters]

    def __repr__(self) -> str:
        return _display.as_text(self._outline(), self._summary())

    def _repr_html_(self) -> str:
        return _display.as_html(self._outline(), self._summary())


class Hit(NamedTuple):
    id: str
    url: str
    title: str
    snippet: str
    highlights: list[tuple[int, int]]  # snippet[start:end] is what matched
    score: float


@dataclass(repr=False, kw_only=True)
class SearchResult(Result):
    """Its documents are positions in `hits`."""

    hits: list[Hit]  # best first
    total: int  # documents that match

    def to_frame(self) -> Any:
        """A pandas frame of the hits with their topics."""
        frame = super().to_frame()
        for at, name in enumerate(("id", "url", "title", "snippet", "score")):
            frame.insert(at, name, [getattr(hit, name) for hit in self.hits])
        return frame

    def _summary(self) -> str:
        return (f"{len(self.hits):,} of {_display.count(self.total, 'hit')}, "
                f"{_display.count(len(self.clusters), 'topic')}")

    def _outline(self) -> list[_display.Node]:
        return super()._outline() or [
            _display.Node(hit.title or hit.id, [hit.snippet], []) for hit in self.hits[:10]]
