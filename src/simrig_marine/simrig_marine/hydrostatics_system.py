"""The vessel's system, by the name that folders which the first release composed have for it."""

from simrig_marine.vessel_system import get_system

__all__ = ["get_system"]
