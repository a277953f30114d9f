"""The phases of planning a run: read, describe, assemble and launch, in that order.

Each takes frozen values, and returns new ones.
"""
