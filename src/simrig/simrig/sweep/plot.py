"""Draws each result that is a number against one parameter."""

import io
import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simrig.sweep.cells import from_cell, to_cell
from simrig.sweep.grid import Values, combinations
from simrig.sweep.results import OK, STATUS, Results
from simrig_core.errors import SimrigError
from simrig_core.files import write_file

MOST_LINES = 10
"""As many as matplotlib has colours."""
MOST_PANELS = 24

_Point = tuple[Values, float]


def write_plot(path: Path, results: Results, grid: dict[str, list[Any]], against: str) -> None:
    """Write the picture of the grid's trials, in the format that the path's suffix names."""
    with matplotlib.rc_context({"text.parse_math": False}):  # A name may hold a dollar sign.
        picture = io.BytesIO()
        draw(results, grid, against).savefig(picture, format=path.suffix[1:].lower(), dpi=120)
    write_file(path, picture.getvalue())


def draw(results: Results, grid: dict[str, list[Any]], against: str) -> Figure:
    """Return a panel for each result, with a line for each combination of the other parameters."""
    trials = combinations(grid)
    good = [values for values in trials if results.status(values) == OK]
    panels: dict[str, list[_Point]] = defaultdict(list)
    for values in good:
        for name, cell in results.row(values).items():
            is_result = name not in (STATUS, *map(to_cell, grid))
            if is_result and isinstance(number := from_cell(cell), int | float):
                panels[name.removeprefix("'")].append((values, float(number)))
    if not panels:
        raise SimrigError("nothing to plot: no trial has returned a number")

    names = list(panels)[:MOST_PANELS]
    columns = min(math.ceil(len(names) / 4), 3)
    rows = math.ceil(len(names) / columns)
    figure = Figure(figsize=(2 + 5 * columns, 1.2 + 2.2 * rows), layout="constrained")
    others = {name: each for name, each in grid.items() if name != against and len(each) > 1}
    lines = [_label(values, others) for values in combinations(others)]
    for index, name in enumerate(names, 1):
        axes = figure.add_subplot(rows, columns, index, xlabel=against, ylabel=name)
        _draw_panel(axes, panels[name], against, grid[against], others, lines)
    if others:
        figure.axes[columns - 1].legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    failed = len(trials) - len(good)
    figure.suptitle(f"{len(trials)} trials" + (f", of which {failed} failed" if failed else ""))
    return figure


def _label(values: Values, names: dict[str, list[Any]]) -> str:
    return ", ".join(f"{name}={values[name]}" for name in names)


def _draw_panel(
    axes: Axes,
    points: Sequence[_Point],
    against: str,
    steps: list[Any],
    others: dict[str, list[Any]],
    lines: list[str],
) -> None:
    is_scale = all(type(step) in (int, float) for step in steps)
    places = {repr(step): step if is_scale else index for index, step in enumerate(steps)}
    xs = sorted(places.values())
    ys: dict[tuple[str, float], list[float]] = defaultdict(list)
    is_crowded = len(lines) > MOST_LINES
    mean = f"mean over {', '.join(others)}"
    for values, y in points:
        ys[mean if is_crowded else _label(values, others), places[repr(values[against])]].append(y)
    if is_crowded:
        every = [(x, y) for (_, x), each in ys.items() for y in each]
        axes.plot(*zip(*every, strict=True), ".", color="0.7", label="a trial")
    for line in [mean] if is_crowded else lines:
        # A trial that failed leaves a gap.
        heights = [statistics.fmean(ys.get((line, x), [math.nan])) for x in xs]
        axes.plot(xs, heights, "o-" if is_scale else "o", markersize=4, label=line)
    if not is_scale:
        axes.set_xticks(xs, [str(step) for step in steps])
        axes.set_xlim(-0.5, len(xs) - 0.5)
    axes.grid(alpha=0.3)
