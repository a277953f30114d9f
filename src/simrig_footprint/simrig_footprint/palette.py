"""The colours that the plot and the markers share, as red, green and blue from 0 to 1."""

Colour = tuple[float, float, float]

FREE: Colour = (0.1, 0.6, 0.3)
CONTACT: Colour = (0.85, 0.1, 0.1)
OBSTACLE: Colour = (0.25, 0.25, 0.28)

_BODIES: tuple[Colour, ...] = (
    (0.0, 0.45, 0.7),
    (0.9, 0.6, 0.0),
    (0.0, 0.62, 0.45),
    (0.8, 0.47, 0.65),
    (0.34, 0.7, 0.91),
)


def body_colour(index: int) -> Colour:
    """Return the colour of a footprint's body."""
    return _BODIES[index % len(_BODIES)]
