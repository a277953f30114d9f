"""For a system that serves the whole world, in which models come and go. Runs inside Gazebo."""

from typing import Any

from simrig_systems.gazebo import sim


class Census:
    """The world's models, as `gz.sim.Model`s by their names."""

    def __init__(self, ecm: Any) -> None:
        self._world = sim.World(sim.world_entity(ecm))
        self._entities: list[int] = []
        self.models: dict[str, Any] = {}

    def has_changed(self, ecm: Any) -> bool:
        """Look again, and return whether any has come or gone. The first time, all have come."""
        if (entities := self._world.models(ecm)) == self._entities:
            return False
        self._entities = entities
        self.models = {model.name(ecm): model for model in map(sim.Model, entities)}
        return True
