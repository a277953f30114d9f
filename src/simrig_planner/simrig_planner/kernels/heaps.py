"""Priority queues."""

from simrig_footprint.kernels.compiling import shared
from simrig_planner.kernels.layout import Heaps


@shared
def push(heaps: Heaps, row: int, key: float, item: int) -> None:
    """Add an item to one of the heaps, which must have room."""
    keys, items, place = heaps.keys[row], heaps.items[row], heaps.sizes[row]
    heaps.sizes[row] += 1
    while place > 0 and keys[(place - 1) >> 1] > key:
        above = (place - 1) >> 1
        keys[place], items[place], place = keys[above], items[above], above
    keys[place], items[place] = key, item


@shared
def pop(heaps: Heaps, row: int) -> tuple[float, int]:
    """Remove the least key, and return it with its item."""
    keys, items, size = heaps.keys[row], heaps.items[row], heaps.sizes[row] - 1
    heaps.sizes[row], top, place = size, (keys[0], items[0]), 0
    while 2 * place + 1 < size:
        below = 2 * place + 1
        if below + 1 < size and keys[below + 1] < keys[below]:
            below += 1
        if keys[below] >= keys[size]:
            break
        keys[place], items[place], place = keys[below], items[below], below
    keys[place], items[place] = keys[size], items[size]
    return top
