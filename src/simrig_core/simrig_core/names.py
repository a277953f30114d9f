"""Names as ROS accepts them."""

import re

from simrig_core.errors import InputError, Place

_TOPIC = re.compile(r"/?[A-Za-z_]\w*(?:/[A-Za-z_]\w*)*", re.ASCII)
_NAMESPACE = re.compile(r"(/?[A-Za-z](_?[A-Za-z0-9])*(/[A-Za-z](_?[A-Za-z0-9])*)*/?)?")


def is_topic_name(text: str) -> bool:
    """Whether this names a topic or service: letters, digits and `_` between slashes.

    No part starts with a digit. The name may be absolute or relative, but not private (`~/`).
    """
    return bool(_TOPIC.fullmatch(text))


def is_namespace(text: str) -> bool:
    """Whether this is empty, or words of letters, digits and single `_` between slashes."""
    return bool(_NAMESPACE.fullmatch(text))


def ros_name(name: str) -> str:
    """Return the name as one part of a topic: what ROS forbids, such as a space, becomes `_`."""
    token = re.sub(r"[^A-Za-z0-9]+", "_", name)
    return token if re.match(r"[A-Za-z_]", token) else f"_{token}"


def in_namespace(namespace: str, name: str) -> str:
    """Return a relative topic's or service's full name."""
    return "/" + f"{namespace}/{name}".strip("/")


def check_name(text: str, place: Place | None = None) -> str:
    """Return a name that is valid in ROS topics, TF, URDF and SDF alike."""
    if not re.fullmatch(r"[A-Za-z]\w{0,63}", text, re.ASCII):
        raise InputError(
            f"ROS cannot use the name {text!r:.80}; valid: a letter, then up to 63 letters, "
            "digits and _",
            place,
        )
    if text == "world":
        raise InputError("the name 'world' is taken by the fixed frame; choose another", place)
    return text
