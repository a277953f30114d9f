"""The Gazebo system that keeps a world's weather, for all its hulls.

Its settings:
    weather: JSON of `Weather.plain`.
    seed: of the waves and the gusts.
    drag: one for each stock Hydrodynamics plugin, which is told how the water moves at its `link`
        of its `model`, on its `topic`. The text is the plugin's default current.

From its node or a script it takes `("change", changes)`, for `Weather.changed`. It sends its node
`("state", weather, spell)`, both plain.
"""

import json
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from simrig_core.transforms import Vector
from simrig_marine.sea import KIND, looks, stock_current
from simrig_marine.sea.sea import SEA
from simrig_marine.sea.weather import Weather
from simrig_marine.settings import vector_in
from simrig_systems import transport, wire
from simrig_systems.census import Census
from simrig_systems.channel import Message
from simrig_systems.gazebo import from_gz_pose, sim, start_of_step, to_gz_pose
from simrig_systems.system import Host, System

_POINT = [(0.0, 0.0, 0.0)] * 3


class _StockDrag(NamedTuple):
    model: str
    link: str
    topic: str
    default: Vector


class SeaSystem(System):
    """One serves the whole world, whichever model it is in."""

    kind = KIND

    def __init__(self, model: Any, settings: Element, ecm: Any) -> None:
        self._first = Weather().changed(json.loads(settings.findtext("weather", "{}")))
        self._seed = int(settings.findtext("seed", "0"))
        self._drags = [
            _StockDrag(default=vector_in(each), **each.attrib) for each in settings.iterfind("drag")
        ]
        self._currents: list[list[float]] = []
        stock_current.listen(self._currents.append)
        self.reset(ecm)

    def reset(self, ecm: Any) -> None:
        """Go back to the first weather."""
        SEA.start(self._first, self._seed)
        self._census, self._told = Census(ecm), {each: each.default for each in self._drags}
        self._shown = (SEA.surface.spell, 1.0)
        self.on_connect()

    def on_connect(self) -> None:
        """Tell the node of the sea."""
        if self.channel:
            self.channel.send(("state", SEA.weather.plain(), SEA.surface.spell.plain()))

    def on_message(self, message: Message, info: Any, ecm: Any) -> None:
        """Change the weather."""
        SEA.change(SEA.weather.changed(message[1]), start_of_step(info))
        self.on_connect()

    def read(self, what: str, waiting: list[Message]) -> Any:
        """Return the weather as it is once the waiting messages are taken, and the spell."""
        weather = SEA.weather
        for _, changes in waiting:
            weather = weather.changed(changes)
        return weather.plain(), SEA.surface.spell.plain()

    def step(self, info: Any, ecm: Any) -> None:
        """Go on with a change, and move the water for Gazebo's own drag."""
        while self._currents:
            self.on_message(("change", {"current": self._currents.pop(0)}), info, ecm)
        if SEA.advance(time := start_of_step(info)):
            self.on_connect()
        self._show(time, ecm)
        for drag in () if info.paused else self._drags:
            if (velocity := self._water_at(drag, time, ecm)) != self._told[drag]:
                self._told[drag] = velocity
                transport.publish(drag.topic, "gz.msgs.Vector3d", wire.vector(velocity))

    def _show(self, time: float, ecm: Any) -> None:
        """Tell the cameras of waves that have changed, if they can see any."""
        spell = SEA.surface.spell
        if self._shown != (state := (spell, spell.progress(time))):
            self._shown = state
            self._census.has_changed(ecm)
            if model := self._census.models.get(looks.MODEL):
                model.set_world_pose_cmd(ecm, to_gz_pose(looks.pose_for(spell.trains_at(time))))

    def _water_at(self, drag: _StockDrag, time: float, ecm: Any) -> Vector:
        current = SEA.weather.current if any(SEA.weather.current) else drag.default
        if SEA.surface.is_flat:
            return current
        self._census.has_changed(ecm)
        model = self._census.models.get(drag.model)
        if not model or not (link := sim.Link(model.link_by_name(ecm, drag.link))).valid(ecm):
            return current
        position = from_gz_pose(link.world_pose(ecm)).position
        return SEA.surface.around(time, [position], _POINT, current)[2].velocity


def get_system() -> Host:
    """Return the system, for Gazebo's loader."""
    return Host(SeaSystem)
