"""Packing bodies and obstacles into the kernels' arrays, sorted into a uniform grid of buckets."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from simrig_footprint.footprint import Footprint
from simrig_footprint.kernels.layout import AREA, BODY, LINK, MAP, SEGMENT, Buckets, Scene, Train
from simrig_footprint.occupancy import OccupancyMap
from simrig_footprint.shapes import Floats, Shape

_BUCKETS_PER_SEGMENT = 16
_MAX_ENTRIES_PER_SEGMENT = 64


def build_train(footprint: Footprint) -> Train:
    """Return the footprint's links."""
    hitches = [(0.0, 0.0, 0.0), *((h.x, h.drawbar, h.max_angle) for h in footprint.hitches)]
    rows = zip(hitches, footprint.link_reaches(), strict=True)
    return np.array([(*hitch, reach) for hitch, reach in rows], LINK)


def build_scene(
    footprint: Footprint,
    obstacles: Sequence[Shape],
    grid: OccupancyMap | None,
    unknown_blocks: bool,
) -> Scene:
    """Return everything that the kernels need. An obstacle's owner number is its index."""
    outlines = [shape.points for shape in (*(body.shape for body in footprint.bodies), *obstacles)]
    points = np.concatenate(outlines)
    sizes = np.array([len(outline) for outline in outlines])
    stops = np.cumsum(sizes)
    firsts = stops - sizes
    lows, highs = np.minimum.reduceat(points, firsts), np.maximum.reduceat(points, firsts)

    count = len(footprint.bodies)
    bodies = np.zeros(count, BODY)
    bodies["first"], bodies["stop"], bodies["link"] = firsts[:count], stops[:count], footprint.links
    bodies["radius"] = [body.shape.radius + footprint.padding for body in footprint.bodies]
    bodies["centre_x"], bodies["centre_y"] = (highs + lows)[:count].T / 2
    bodies["half_x"], bodies["half_y"] = (highs - lows)[:count].T / 2

    following = np.arange(1, len(points) + 1)
    following[stops - 1] = firsts
    ends = np.hstack([points, points[following]])[stops[count - 1] :]
    owners = np.repeat(np.arange(len(obstacles)), sizes[count:])
    radii = np.array([shape.radius for shape in obstacles], dtype=np.float64)[owners]
    blocked = np.zeros((1, 1), dtype=np.bool_)
    if grid:
        blocked = grid.blocked(unknown_blocks)
        outline = grid.outline(blocked)
        ends = np.concatenate([ends, outline])
        owners = np.append(owners, np.full(len(outline), MAP))
        radii = np.append(radii, np.zeros(len(outline)))
    segments = np.zeros(len(ends), SEGMENT)
    segments["ax"], segments["ay"], segments["bx"], segments["by"] = ends.T
    segments["radius"], segments["owner"] = radii, owners

    polygons = count + np.flatnonzero(sizes[count:] > 1)
    areas = np.zeros(len(polygons), AREA)
    areas["first"], areas["stop"], areas["owner"] = (
        firsts[polygons],
        stops[polygons],
        polygons - count,
    )

    touch = max(1e-9, 8 * math.ulp(np.abs(ends).max(initial=0) + radii.max(initial=0)))
    shape_extents = highs[count:] - lows[count:]
    buckets = _choose_buckets(ends, radii, shape_extents, footprint.link_reaches().max())
    pieces, piece_lows, piece_highs = _pieces(ends, radii + touch, buckets)
    segment_starts, segment_order = _sort(buckets, pieces, piece_lows, piece_highs)
    area_starts, area_order = _sort(buckets, np.arange(len(areas)), lows[polygons], highs[polygons])
    x, y, yaw = grid.origin if grid else (0.0, 0.0, 0.0)
    return Scene(
        bodies=bodies,
        points=points,
        buckets=buckets,
        segment_starts=segment_starts,
        segments=segments[segment_order],
        area_starts=area_starts,
        areas=areas[area_order],
        blocked=blocked,
        map_frame=(x, y, math.cos(yaw), math.sin(yaw)),
        cells_per_metre=1 / grid.resolution if grid else 0.0,
        touch=touch,
    )


def _choose_buckets(ends: Floats, radii: Floats, shape_extents: Floats, reach: float) -> Buckets:
    """Return buckets that are mostly empty, unless large obstacles would fill too many of them."""
    if not len(ends):
        return Buckets(0.0, 0.0, 1.0, 1, 1)
    corners = ends.reshape(-1, 2)
    low, extent = corners.min(axis=0), np.ptp(corners, axis=0)
    wanted = _BUCKETS_PER_SEGMENT * len(ends) + 256
    side = max(math.sqrt(extent.prod() / wanted), extent.max() / wanted, reach / 2, 1e-3)
    covered = shape_extents.prod(axis=1).sum() + (np.minimum(2 * radii, extent.max()) ** 2).sum()
    length = np.abs(ends[:, 2:] - ends[:, :2]).sum()
    entries = _MAX_ENTRIES_PER_SEGMENT * len(ends) + 100_000
    side = max(side, math.sqrt(covered / entries), length / entries)
    columns, rows = (int(size / side) + 1 for size in extent)
    return Buckets(float(low[0]), float(low[1]), float(1 / side), columns, rows)


def _numbered(counts: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return each index `counts[index]` times, and beside it 0, 1, 2 and so on."""
    indexes = np.repeat(np.arange(len(counts)), counts)
    return indexes, np.arange(len(indexes)) - (np.cumsum(counts) - counts)[indexes]


def _pieces(
    ends: Floats, margins: Floats, buckets: Buckets
) -> tuple[NDArray[np.int64], Floats, Floats]:
    """Cover each segment with small boxes, since one box round a long diagonal is mostly empty."""
    spans = ends[:, 2:] - ends[:, :2]
    counts = (np.abs(spans).min(axis=1) * buckets.per_metre).astype(np.int64) + 1
    segment, piece = _numbered(counts)
    stride = spans[segment] / counts[segment, None]
    middle = ends[segment, :2] + (piece[:, None] + 0.5) * stride
    half = np.abs(stride) / 2 + margins[segment, None]
    return segment, middle - half, middle + half


def _sort(
    buckets: Buckets, items: NDArray[np.int64], lows: Floats, highs: Floats
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return where each bucket's items start, and the items of all buckets in a row."""
    corner, last = (buckets.left, buckets.bottom), (buckets.columns - 1, buckets.rows - 1)
    first, final = (
        np.clip((box - corner) * buckets.per_metre, 0, last).astype(np.int64)
        for box in (lows, highs)
    )
    widths, heights = (final - first + 1).T
    box, offset = _numbered(widths * heights)
    up, across = np.divmod(offset, widths[box])
    bucket = (first[box, 1] + up) * buckets.columns + first[box, 0] + across
    base = items.max(initial=0) + 1
    keys = np.sort(bucket * base + items[box])
    bucket, item = np.divmod(keys[np.diff(keys, prepend=-1) > 0], base)
    return np.searchsorted(bucket, np.arange(buckets.columns * buckets.rows + 1)), item
