"""A bag's `offered_qos_profiles`."""

import yaml

_TRANSIENT_LOCAL = ("transient_local", 1)
"""As Jazzy writes it, and as earlier releases did."""


def is_latched(offered: str) -> bool:
    """Whether every publisher of a topic kept its last message for late subscribers."""
    try:
        profiles = yaml.safe_load(offered) or []
        return bool(profiles) and all(each["durability"] in _TRANSIENT_LOCAL for each in profiles)
    except (yaml.YAMLError, TypeError, KeyError):
        return False
