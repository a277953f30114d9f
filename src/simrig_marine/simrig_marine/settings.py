"""Numbers in a system's settings."""

from xml.etree.ElementTree import Element

from simrig_core.transforms import Vector


def numbers_in(settings: Element, path: str = ".") -> list[float]:
    """Return those of an element's text. There are none if it is missing."""
    return [float(word) for word in settings.findtext(path, "").split()]


def number_in(settings: Element, path: str) -> float:
    """Return one, or 0."""
    return float(settings.findtext(path) or 0)


def vector_in(settings: Element, path: str = ".") -> Vector:
    """Return three, or zeros."""
    x, y, z = numbers_in(settings, path) or (0.0, 0.0, 0.0)
    return (x, y, z)
