"""The settings of a gazebo_ros plugin, in ROS 1's spelling or ROS 2's."""

import re

from simrig_core.xml_reader import Element
from simrig_description.elements import numbers, text_in


def library_of(plugin: Element) -> str:
    """Return a plugin's file name without its folder, `lib` and ending."""
    name = plugin.get("filename", "").strip().rpartition("/")[2]
    return re.sub(r"^lib|\.(so|dylib|dll)$", "", name)


class ClassicPlugin:
    """One `<plugin>`. A key matches in any spelling: `frameName` finds `frame_name` too."""

    def __init__(self, element: Element) -> None:
        self.element = element
        self.library = library_of(element)
        self._settings = {_plain(str(setting.tag)): setting for setting in element}
        self._read = {"ros", "robotnamespace", "alwayson"}
        self.is_ros1 = element.find("ros") is None and any(
            str(setting.tag) != str(setting.tag).lower() for setting in element
        )
        namespace = text_in(element, "ros/namespace") or self.text("robotNamespace")
        self._namespace = f"/{namespace.strip('/')}".rstrip("/")

    def text(self, *keys: str, default: str = "") -> str:
        """Return the first of these settings that is given."""
        setting = self._find(keys)
        return default if setting is None else text_in(setting, ".")

    def number(self, *keys: str, default: float = 0.0) -> float:
        """Return the first of these settings that is given, as a number."""
        setting = self._find(keys)
        return default if setting is None else numbers(text_in(setting, "."), 1, setting)[0]

    def all_of(self, *keys: str) -> list[str]:
        """Return every value of these settings, which may be repeated."""
        wanted = set(map(_plain, keys))
        self._read |= wanted
        return [text_in(each, ".") for each in self.element if _plain(str(each.tag)) in wanted]

    def topic(self, name: str, folder: str = "") -> str:
        """Return the full name under which Classic published a topic, remappings applied."""
        full = self._resolve(name if name.startswith(("/", "~")) else f"{folder}/{name}".strip("/"))
        if folder.startswith("/") and not name.startswith("/"):
            full = f"{folder.rstrip('/')}/{name}"
        for rule in self.element.iterfind("ros/*"):
            for old, new in re.findall(r"(\S+):=(\S+)", text_in(rule, ".")):
                if self._resolve(old) == full:
                    return self._resolve(new)
        return full

    def unread(self) -> list[str]:
        """Return the settings that nothing has asked for, and that are not zero or empty."""
        return [
            str(setting.tag)
            for key, setting in self._settings.items()
            if key not in self._read and text_in(setting, ".").strip("0. ") not in ("", "false")
        ]

    def _find(self, keys: tuple[str, ...]) -> Element | None:
        self._read.update(map(_plain, keys))
        found = (self._settings.get(_plain(key)) for key in keys)
        return next((each for each in found if each is not None and text_in(each, ".")), None)

    def _resolve(self, name: str) -> str:
        if name.startswith("~"):
            name = f"{self.element.get('name', '')}/{name.lstrip('~/')}"
        return name if name.startswith("/") else f"{self._namespace}/{name}"


def _plain(key: str) -> str:
    return key.replace("_", "").lower()
