"""A character that rolls over terrain on a ball, stays upright and really stops."""

__all__: list[str] = []
