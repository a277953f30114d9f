"""Which topics go into a recording."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from simrig_camera.topics import compressed_beside
from simrig_record import names
from simrig_web.names import DRIVING_TOPIC

_ALWAYS = (
    *(names.CLOCK_TOPIC, names.SCENARIO_TOPIC, "/scene", "/sea/state"),
    *("*/tf_static", "*/robot_description"),
)
"""Without these, the other topics could not be shown."""

_NEVER = (names.RECORDING_TOPIC, names.RESET_TOPIC, names.PAUSED_TOPIC, DRIVING_TOPIC)


@dataclass(frozen=True)
class Selection:
    """Shell patterns, of which those with a leading `-` leave topics out."""

    patterns: Sequence[str]
    depth_topics: Collection[str] = ()
    """Images that JPEG cannot hold."""

    def of(self, types: Mapping[str, str]) -> set[str]:
        """Return those to record, of these topics with their types."""
        chosen = {topic for topic in types if self._takes(topic)}
        for raw in (topic for topic, kind in types.items() if kind == names.IMAGE):
            if types.get(jpeg := compressed_beside(raw)) != names.COMPRESSED_IMAGE:
                continue
            if raw in self.depth_topics:
                chosen.discard(jpeg)
            elif raw in chosen and raw not in self.patterns:
                chosen.remove(raw)
                chosen |= set() if self._leaves_out(jpeg) else {jpeg}
            elif self._leaves_out(raw) and jpeg not in self.patterns:
                chosen.discard(jpeg)
        return chosen

    def unmatched(self, topics: Collection[str]) -> list[str]:
        """Return the patterns that fit none of these topics."""
        return [
            pattern
            for pattern in self.patterns
            if not any(fnmatchcase(topic, pattern.removeprefix("-")) for topic in topics)
        ]

    def _takes(self, topic: str) -> bool:
        if topic in _NEVER or (names.is_hidden(topic) and topic not in self.patterns):
            return False
        wanted = [pattern for pattern in self.patterns if not pattern.startswith("-")] or ["*"]
        return _fits(topic, _ALWAYS) or (_fits(topic, wanted) and not self._leaves_out(topic))

    def _leaves_out(self, topic: str) -> bool:
        return _fits(topic, [pattern[1:] for pattern in self.patterns if pattern.startswith("-")])


def _fits(topic: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(topic, pattern) for pattern in patterns)
