"""The paths of Reeds and Shepp, and of Dubins: arcs of one radius, and straight lines.

A *word* is up to five pieces. Each starts on the circle to the left of the start, or is the mirror
image of one that does, and ends on a circle beside the goal. Its middle pieces alone set how far
apart the two centres are, so that distance gives the middle. The first arc then turns the middle
towards the goal's circle, and the last one makes up the heading. Lengths here are in radii.
"""

import math

from simrig_footprint.kernels.compiling import inlined, kernel, shared
from simrig_footprint.shapes import Floats

MAX_WORDS = 64
PIECES = 5

_QUARTER = math.pi / 2
_ROUNDING = 1e-7


@inlined
def _wrapped(angle: float) -> float:
    return angle - math.tau * math.floor(angle / math.tau + 0.5)


@shared
def _add(
    words: Floats,
    count: int,
    aim: tuple[float, float, float, bool],
    offset: tuple[float, float],
    middle: tuple[float, float, float],
    last_side: float,
) -> int:
    """Add the word left, right, straight, left, last; or with no straight, right and then left.

    Args:
        words: Where it goes.
        count: Of the words so far; the new count is returned.
        aim: The bearing between the centres, the change of heading, -1 to mirror the word, and
            whether it is a word from the goal to the start, which is to be turned round.
        offset: From the first centre to the last, in the frame at the end of the first arc.
        middle: The lengths of the three middle pieces.
        last_side: 1 if the last arc is to the left, and -1 if to the right.
    """
    bearing, heading, mirror, is_backwards = aim
    first = _wrapped(bearing - math.atan2(offset[1], offset[0]))
    last = last_side * _wrapped(heading - first + middle[0] - middle[2])
    lengths = (first, middle[0], middle[1], middle[2], last)
    sides = (1.0, -1.0, 0.0, 1.0, last_side)
    for index in range(PIECES):
        place = PIECES - 1 - index if is_backwards else index
        length = -lengths[index] if is_backwards else lengths[index]
        words[count, place, 0], words[count, place, 1] = length, length * sides[index] * mirror
    return count + 1


@shared
def _add_in_one_gear(words: Floats, count: int, gear: float) -> int:
    """Add a copy of the last word whose arcs go the long way round where they must, for Dubins."""
    source, is_new = words[count - 1], False
    for index in range(PIECES):
        length, turn = source[index, 0], source[index, 1]
        if length * gear < -_ROUNDING:
            is_new, turn = True, turn - math.copysign(math.tau, turn)
            length += gear * math.tau
        words[count, index, 0], words[count, index, 1] = length, turn
    return count + is_new


@shared
def _add_from_the_left(
    words: Floats, count: int, x: float, y: float, heading: float, mirror: float, is_backwards: bool
) -> int:
    cos, sin = math.cos(heading), math.sin(heading)
    for side in (1.0, -1.0):
        dx, dy = x - side * sin, y + side * cos - 1
        square = dx * dx + dy * dy
        apart, tangent = math.sqrt(square), math.sqrt(max(square - 4, 0.0))
        aim = (math.atan2(dy, dx) if apart > _ROUNDING else 0.0, heading, mirror, is_backwards)
        has_tangent = square >= 4 - _ROUNDING
        for gear in (1.0, -1.0):
            if has_tangent:  # A quarter turn, and a straight.
                run = (tangent if side > 0 else apart) - 2
                middle = (gear * _QUARTER, gear * run, 0.0)
                count = _add(words, count, aim, (gear * (1 + side), -2 - run), middle, side)
            if is_backwards:  # The other kinds are their own reverses.
                continue
            if side > 0 or has_tangent:  # A straight.
                run = gear * (apart if side > 0 else tangent)
                offset = (run, side - 1) if apart > _ROUNDING else (1.0, 0.0)
                count = _add(words, count, aim, offset, (0.0, run, 0.0), side)
                count = _add_in_one_gear(words, count, gear)
            if side > 0 and apart <= 4:  # An arc.
                arc = gear * 2 * math.asin(apart / 4)
                offset = (2 * math.sin(arc), 2 * math.cos(arc) - 2)
                count = _add(words, count, aim, offset, (arc, 0.0, 0.0), side)
                count = _add_in_one_gear(words, count, -gear)
            if side < 0 and apart <= 2:  # Two equal arcs, with a cusp between them.
                arc = gear * math.acos((2 + apart) / 4)
                offset = (-math.sin(arc), -math.cos(arc))
                count = _add(words, count, aim, offset, (arc, 0.0, -arc), side)
            if side < 0 and 4 <= square <= 36:  # Two equal arcs, with none.
                arc = gear * math.acos((20 - square) / 16)
                offset = (math.sin(arc), math.cos(arc) - 2)
                count = _add(words, count, aim, offset, (arc, 0.0, arc), side)
            if side < 0 and square >= 20:  # A straight between two quarter turns.
                middle = (gear * _QUARTER, gear * (tangent - 4), gear * _QUARTER)
                count = _add(words, count, aim, (2 * gear, -tangent), middle, side)
    return count


@kernel
def find_words(a: Floats, b: Floats, radius: float, words: Floats) -> int:
    """Fill in words x PIECES x 2, in metres, that lead from the pose a to b. Return their number.

    The shortest path is among them, and so is the shortest that has no reverse.
    """
    cos, sin, heading = math.cos(a[2]), math.sin(a[2]), b[2] - a[2]
    dx, dy = (b[0] - a[0]) / radius, (b[1] - a[1]) / radius
    x, y = cos * dx + sin * dy, cos * dy - sin * dx
    cos, sin, count = math.cos(heading), math.sin(heading), 0
    back_x, back_y = -cos * x - sin * y, sin * x - cos * y
    for side in (1.0, -1.0):
        count = _add_from_the_left(words, count, x, side * y, side * heading, side, False)
        count = _add_from_the_left(words, count, back_x, side * back_y, -side * heading, side, True)
    for word in range(count):
        for index in range(PIECES):
            if abs(words[word, index, 0]) <= _ROUNDING:
                words[word, index, 0] = words[word, index, 1] = 0.0
            words[word, index, 0] *= radius
    return count
