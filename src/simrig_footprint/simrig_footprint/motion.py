"""A motion in steps, and the arrays that the kernels trace it into."""

import functools
import math
import struct
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from simrig_core.errors import InputError
from simrig_footprint.footprint import Footprint
from simrig_footprint.kernels.layout import TOO_FINE, TOO_LONG, Track
from simrig_footprint.kernels.towing import WORK_ROWS
from simrig_footprint.kernels.tracing import ERROR_SHARE, MAX_SUBSTEPS
from simrig_footprint.shapes import Floats

MAX_FRAMES = 8_000_000
"""The most steps, times links, that a motion may take."""

_SHORT = 1024
"""Samples in a thread's own track, which saves a short motion the making of one."""


def new_track(samples: int, links: int) -> Track:
    """Return room for so many samples."""
    return Track(
        distances=np.empty(samples),
        yaws=np.empty((samples, links)),
        frames=np.empty((samples, links, 4)),
        slack=np.empty(samples),
        work=np.zeros((WORK_ROWS, links)),
        leg=np.empty((2, 3)),
    )


class Scratch:
    """One thread's own arrays, for trains of so many links."""

    def __init__(self, links: int) -> None:
        self.track, self.edge = new_track(_SHORT, links), np.empty((1, 6 + links))
        self.in_line = (0.0,) * (links - 1)
        # struct is several times quicker than numpy over a few numbers.
        row, angles = struct.Struct(f"{6 + links}d"), struct.Struct(f"48x{links - 1}d")
        self.write_edge = functools.partial(row.pack_into, self.edge.data.cast("B"), 0)
        self.read_angles = functools.partial(angles.unpack_from, self.edge.data.cast("B"))


class _Scratches(threading.local):
    def __init__(self) -> None:
        self.for_links = functools.cache(Scratch)


SCRATCH = _Scratches()


def with_room(work: Callable[[Track], tuple[Any, ...]], yaws: Floats) -> tuple[Any, Track]:
    """Run a kernel on a track that starts with these yaws, and is long enough.

    Its answer, which is returned with the track, starts with the outcome and the samples.
    """
    track, links = SCRATCH.for_links(len(yaws)).track, len(yaws)
    while True:
        track.yaws[0] = yaws
        outcome, samples, *_ = answer = work(track)
        if outcome < TOO_LONG:
            return answer, track
        limit = (MAX_SUBSTEPS if outcome == TOO_FINE else MAX_FRAMES) // links
        if not samples <= limit:
            raise InputError(
                f"this motion needs {samples:.3g} steps, over the limit of {limit}; "
                "check it in parts, or raise the tolerance"
            )
        track = new_track(int(samples), links)


class Motion(NamedTuple):
    """The links' poses at the ends of each step, as in a Track that has no room to spare."""

    yaws: Floats
    frames: Floats
    slack: Floats

    @classmethod
    def of(cls, track: Track, samples: float) -> "Motion":
        """Return the start of a track."""
        count = int(samples)
        return cls(track.yaws[:count], track.frames[:count], track.slack[: count - 1])


def subdivided(footprint: Footprint, motion: Motion, tolerance: float, gap: float) -> Motion:
    """Cut the steps evenly, until their chords serve for obstacles `gap` metres further away."""
    turns = np.abs(np.diff(motion.yaws, axis=0)).max(axis=1)
    budget = max(ERROR_SHARE * tolerance, 1e-6 * gap)
    parts = np.maximum(np.ceil(turns * math.sqrt(gap / (8 * budget))), 1).astype(np.int64)
    samples, corners = np.arange(parts.sum() + 1), np.concatenate([[0], np.cumsum(parts)])
    columns = (*motion.frames[:, 0, :2].T, *motion.yaws.T)
    rows = np.column_stack([np.interp(samples, corners, column) for column in columns])
    frames = footprint.link_frames(rows[:, :2], rows[:, 2:])
    return Motion(rows[:, 2:], frames, np.repeat(motion.slack + budget, parts))
