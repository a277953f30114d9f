"""Simulations scripted from Python, step by step. docs/python.md is the manual."""

from simrig_core.errors import InputError, SimrigError

__all__ = ["InputError", "SimrigError"]
