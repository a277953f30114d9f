"""What a tug's system is told, as plain data: a footprint's own classes need numba and shapely."""

import json
from typing import NamedTuple
from xml.etree.ElementTree import Element

SYSTEM_KIND = "tug"
SYSTEM_MODULE = "simrig_tug.system"
SETTING = "steering"


class Steering(NamedTuple):
    """The system's one setting."""

    route: list[list[float]]
    """The poses that a Follower takes. Empty for a tug that only obeys commands."""
    speed: float
    """On the route, in m/s."""
    max_angles: dict[str, float]
    """In radians, by the hitches' joints."""
    drive_topic: str
    contacts_topic: str
    clock_topic: str

    def text(self) -> str:
        """Return the content of the element `SETTING`."""
        return json.dumps(self)

    @classmethod
    def read(cls, settings: Element) -> "Steering":
        """Undo `text`, given the system's settings."""
        return cls(*json.loads(settings.findtext(SETTING, "")))
