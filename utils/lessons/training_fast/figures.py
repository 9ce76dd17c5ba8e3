"""Figures of how fast a trainer is, and of the score that it reaches."""

from collections.abc import Mapping
from typing import Any

from utils.lessons.training_fast.intervals import draw_intervals
from utils.plots.charts import draw_bars
from utils.plots.picture import Picture, panels


def plot_ladder(rungs: Mapping[str, tuple[float, Any]], *, title: str) -> Picture:
    """Each rung is its pairs a second, and its resampled scores."""
    picture, (left, right) = panels(2, title, height=1.4 + 0.36 * len(rungs), sharey=True)
    speeds = [speed for speed, _ in rungs.values()]
    axis: dict[str, Any] = {"xlabel": "pairs a second (logarithmic scale)", "xscale": "log"}
    limits = min(speeds) / 10, max(speeds) * 30
    draw_bars(left, list(rungs), {"skip-gram": speeds}, fmt="{:,.0f}", xlim=limits, **axis)
    draw_intervals(right, {name: scores for name, (_, scores) in rungs.items()}, "WordSim-353")
    return picture
