"""Holds any model at a commanded pose."""

__all__: list[str] = []
