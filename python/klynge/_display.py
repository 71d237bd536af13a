"""A result for a terminal and for a notebook. In both, the documents' text stays text."""

from __future__ import annotations

import html
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from klynge._native import plain

if TYPE_CHECKING:
    from klynge._results import Cluster


class Node(NamedTuple):
    heading: str
    lines: list[str]
    children: list[Node]


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def outline(cluster: Cluster) -> Node:
    heading = f"{cluster.label} ({len(cluster.documents):,})"
    if cluster.clusters:
        return Node(heading, [], [outline(child) for child in cluster.clusters])
    rest = len(cluster.documents) - len(cluster.titles)
    return Node(heading, cluster.titles + [f"and {rest:,} more"] * (rest > 0), [])


def _lines(nodes: list[Node], indent: str) -> Iterator[str]:
    for node in nodes:
        yield indent + plain(node.heading)
        yield from (f"{indent}    {plain(line)}" for line in node.lines)
        yield from _lines(node.children, indent + "    ")


def as_text(nodes: list[Node], summary: str) -> str:
    return "\n".join([*_lines(nodes, ""), summary])


def _details(nodes: list[Node]) -> Iterator[str]:
    for node in nodes:
        yield f"<details><summary>{html.escape(node.heading)}</summary>"
        yield '<div style="margin: 0 0 0.5em 1.5em">'
        yield from (f'<div dir="auto">{html.escape(line)}</div>' for line in node.lines)
        yield from _details(node.children)
        yield "</div></details>"


def as_html(nodes: list[Node], summary: str) -> str:
    # The classes keep MathJax from taking what lies between two dollar signs for a formula.
    return (f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{summary}</b></p>'
            f'{"".join(_details(nodes))}</div>')
