"""How Gazebo's serialized states name the components of its entities."""

from functools import cache


@cache
def component_type(name: str) -> int:
    """Return a component's type id, which is the 64-bit FNV-1a hash of its registered name."""
    digest = 0xCBF29CE484222325
    for byte in f"gz_sim_components.{name}".encode():
        digest = (digest ^ byte) * 0x100000001B3 % 2**64
    return digest
