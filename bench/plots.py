"""Small SVG plots, the same for the same figures."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

Lines = dict[str, dict[int, float]]


@contextmanager
def panels_in(path: Path, count: int, y_name: str) -> Iterator[Any]:
    # Imported late, so that the other parts run without it.
    import matplotlib
    from matplotlib.figure import Figure

    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "klynge",
                                "axes.spines.top": False, "axes.spines.right": False})
    figure = Figure(figsize=(3 + 3 * count, 3.2), layout="constrained")
    panels = figure.subplots(1, count, sharey=True, squeeze=False)[0]
    panels[0].set_ylabel(y_name)
    yield panels
    panels[-1].legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def draw_bars(path: Path, groups: Sequence[str], bars: Mapping[str, list[float]],
              y_name: str) -> None:
    step = len(bars) + 1
    with panels_in(path, 1, y_name) as (panel,):
        for offset, (name, heights) in enumerate(bars.items()):
            drawn = panel.bar(range(offset, step * len(groups), step), heights, label=name)
            panel.bar_label(drawn, fmt="%.2f")
        panel.set_xticks([step * n + step / 2 - 1 for n in range(len(groups))], groups)


def draw_lines(path: Path, lines: Mapping[str, Lines], x_name: str, y_name: str,
               log_y: bool) -> None:
    """One panel for each title in `lines`."""
    with panels_in(path, len(lines), y_name) as panels:
        for panel, title in zip(panels, lines):
            panel.set(title=title, xlabel=x_name, xscale="log", yscale="log" if log_y else "linear")
            for name, points in lines[title].items():
                panel.plot(list(points), list(points.values()), marker="o", label=name)
                panel.set_xticks(list(points), list(map(str, points)), fontsize=8)
            panel.minorticks_off()
            panel.yaxis.set_major_formatter("{x:g}")
