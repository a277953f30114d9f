"""Spawning, deleting, listing, measuring and placing models. Each call returns once it is done."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, NamedTuple

from simrig_core.errors import SimrigError, unknown_choice
from simrig_core.files import write_file
from simrig_core.transforms import Transform, Vector
from simrig_gazebo.bindings import message_type
from simrig_gazebo.entities.inside import Inside
from simrig_gazebo.entities.refusal import RefusalError
from simrig_gazebo.entities.selection import new_name
from simrig_gazebo.requests import Requests
from simrig_gazebo.worker import Worker
from simrig_systems.entities import OWN_PREFIX
from simrig_systems.motion import Motion
from simrig_systems.raw_ecm import component_type
from simrig_systems.run_folder import spawned_file

_READING_SECONDS = 45.0


class Model(NamedTuple):
    """A model directly in the world."""

    entity: int
    is_static: bool


class Placing(NamedTuple):
    """What became of a model that was placed."""

    motion: Motion
    """In the world."""
    time: float
    """Simulated seconds."""
    is_paused: bool
    is_static: bool


class EntityControl:
    """The models of one world. One thread at a time may call it; failures raise SimrigError."""

    def __init__(
        self,
        world: str,
        robots: Collection[str],
        folders: list[str],
        patience: float,
        render: Callable[[], None],
    ) -> None:
        """Prepare to control a world.

        Args:
            world: Its name.
            robots: The models that the run cannot do without.
            folders: Where the files of a spawned model must be.
            patience: Wall-clock seconds that Gazebo may take to answer.
            render: Returns once Gazebo's renderer has caught up with the world.
        """
        self.robots = robots
        self.reader = Worker("simrig_gazebo.entities.reading")
        """May be ended between calls."""
        self._world, self._folders, self._patience, self._render = world, folders, patience, render
        self._inside = Inside(world, patience)
        self._spawned: dict[str, Path] = {}

    def models(self) -> dict[str, Model]:
        """Return the models by name, without simrig's own."""
        models, _ = self._inside.ask("members")
        return {n: Model(*model) for n, model in models.items() if not n.startswith(OWN_PREFIX)}

    def near(self, models: dict[str, Model], centre: Vector, radius: float) -> list[str]:
        """Return the names of those that reach into a sphere in the world."""
        entities = [model.entity for model in models.values()]
        found = set(self._inside.ask("overlap", entities, centre, radius))
        return [name for name, model in models.items() if model.entity in found]

    def spawn(
        self,
        name: str,
        may_rename: bool,
        uri: str,
        text: str,
        pose: Transform,
        frame: str,
        *,
        is_trusted: bool = False,
    ) -> tuple[str, str]:
        """Add the model at `uri`, or else in `text`. Return its name, and remarks on it.

        A trusted request, which is the user's own script's, may name files in any folder.
        """
        folders = ["/"] if is_trusted else self._folders
        answer = self.reader.call([uri, text, folders], _READING_SECONDS)
        if answer is None:
            problem = f"reading the model failed, or took more than {_READING_SECONDS:g} s"
            raise RefusalError("RESOURCE_PARSE_ERROR", problem)
        if answer[0]:
            raise RefusalError(*answer)
        _, own_name, sdf, remarks = answer
        models, others = self._inside.ask("members")
        name = new_name(name or own_name, {*models, *others, self._world}, may_rename)
        pose = self._frame(frame).pose @ pose
        request = message_type("EntityFactory")(sdf=sdf, name=name)
        p, q = request.pose.position, request.pose.orientation
        (p.x, p.y, p.z), (q.x, q.y, q.z, q.w) = pose
        if file := spawned_file(name):  # Gazebo does not tell a navigator of a model's shapes.
            write_file(file, sdf)
            self._spawned[name] = file
        self._order("create", request)
        if name not in self.models():
            raise SimrigError("Gazebo refused the model; its output says why")
        return name, remarks

    def delete(self, name: str) -> None:
        """Remove a model, until the next reset if it is the world's own."""
        model = self._find(name)
        if name in self.robots:
            raise SimrigError(
                f"{name!r} is one of the run's robots, whose nodes need it; move it away instead"
            )
        self._render()
        self._order("remove", message_type("Entity")(id=model.entity))
        if name in self.models():
            raise SimrigError(f"Gazebo did not remove {name!r}; its output says why")
        if file := self._spawned.pop(name, None):
            file.unlink()
        self._render()

    def forget_spawned(self) -> None:
        """Prepare for a reset."""
        while self._spawned:
            self._spawned.popitem()[1].unlink()

    def measure(self, name: str) -> tuple[float, Motion]:
        """Return the simulated seconds, and a model's motion in the world at that time."""
        time, plain = self._inside.ask("measure", self._find(name).entity)
        return time, Motion.from_plain(plain)

    def place(self, name: str, motion: Motion, frame: str) -> Placing:
        """Give a model a motion, as seen from the world or from another model."""
        model = self._find(name)
        motion = self._frame(frame).carry(motion)
        time, is_paused, components = self._inside.ask("place", model.entity, motion.plain())
        if components:
            # This request pauses or resumes too, whether or not that is wanted.
            request = message_type("WorldControlState")(world_control={"pause": is_paused})
            for entity, names in components.items():
                listed = request.state.entities.add(id=entity).components
                for each in names:  # Gazebo skips a component that has no content.
                    listed.add(type=component_type(each), component=b" ", remove=True)
            self._order("control/state", request)
            self._inside.ask("settle")
        return Placing(motion, time, is_paused, model.is_static)

    def _find(self, name: str, kind: str = "model") -> Model:
        models = self.models()
        if name not in models:
            raise RefusalError("RESULT_NOT_FOUND", str(unknown_choice(kind, name, models)))
        return models[name]

    def _frame(self, frame: str) -> Motion:
        if frame in ("", "world"):
            return Motion(Transform())
        _, plain = self._inside.ask("measure", self._find(frame, "frame_id").entity)
        return Motion.from_plain(plain)

    def _order(self, service: str, request: Any) -> None:
        Requests().order(f"/world/{self._world}/{service}", request, self._patience)
