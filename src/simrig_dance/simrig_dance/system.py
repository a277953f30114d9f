"""The Gazebo system that plays a dance on its model's puppet, in step with the physics.

It takes `("play", is_playing, is_lasting)`, which may end in a new dance's text, and sends its node
`("playing", is_playing)`. What is lasting holds after a reset too.
"""

from typing import Any
from xml.etree.ElementTree import Element

from simrig_core.values import parse_switch
from simrig_dance.dance import KIND, Dance
from simrig_dance.player import Player
from simrig_systems.channel import Message
from simrig_systems.gazebo import nanoseconds
from simrig_systems.system import RUNNERS, Host, System


class DanceSystem(System):
    """Its settings are `moves`, from `Dance.text`; `autostart`; and `dancer`, a system's kind."""

    kind = KIND

    def __init__(self, model: Any, settings: Element, ecm: Any) -> None:
        self._dance = Dance.from_text(settings.findtext("moves", ""))
        self._model, self._dancer = model.entity(), settings.findtext("dancer", "")
        self._starts_playing = parse_switch(settings.findtext("autostart", ""), "autostart")
        self.reset(ecm)

    def reset(self, ecm: Any) -> None:
        """Start again with the world."""
        self._play(Player(self._dance, 0) if self._starts_playing else None)

    def on_connect(self) -> None:
        """Say whether it plays."""
        self._play(self._player)

    def on_message(self, message: Message, info: Any, ecm: Any) -> None:
        """Start from the beginning, or stop."""
        _, is_playing, is_lasting, *moves = message
        if moves:
            self._dance = Dance.from_text(*moves)
        if is_lasting:
            self._starts_playing = is_playing
        now_ns = nanoseconds(info.sim_time - info.dt)
        if is_playing and not self._dance.root:  # The dance before may have left it elsewhere.
            self._post(("shift", (0.0, 0.0, 0.0)))
        self._play(Player(self._dance, now_ns) if is_playing else None)

    def step(self, info: Any, ecm: Any) -> None:
        """Command the pose that belongs to the end of this step, if it is a new one."""
        if player := self._player:
            if (pose := player.advance(nanoseconds(info.sim_time))) is not None:
                if pose:
                    self._post(("dance", list(self._dance.tracks), pose))
                if self._dance.root:
                    self._post(("shift", self._dance.root_at(player.elapsed)))
            if player.is_over:
                self._play(None)

    def _post(self, message: Message) -> None:
        RUNNERS[self._model][self._dancer].post(message)

    def _play(self, player: Player | None) -> None:
        self._player = player
        if self.channel:
            self.channel.send(("playing", player is not None))


def get_system() -> Host:
    """Return the system, for Gazebo's loader."""
    return Host(DanceSystem)
