"""The world's system that lists, measures and places models. The world node loads it on first use.

It takes `(serial, request, *arguments)`, where the request is one of the methods in `_REQUESTS`.
It answers `(serial, problem, answer)`, where the problem is a text, and empty if there is none.
"""

import math
import time
import traceback
from collections.abc import Generator
from typing import Any

from simrig_core.errors import SimrigError
from simrig_core.transforms import Vector
from simrig_systems.channel import SystemEnd
from simrig_systems.entities import NAME
from simrig_systems.entities.push import Push
from simrig_systems.entities.skeleton import Skeleton, world_pose
from simrig_systems.gazebo import sim, to_gz_pose
from simrig_systems.motion import Motion
from simrig_systems.run_folder import run_file
from simrig_systems.system import systems_of

_POLL_GAP = 0.002
"""Wall-clock seconds between two looks for a request, so that a fast world is not slowed."""

Job = Generator[None, None, Any]
"""Yields to wait for the next iteration, and returns the answer."""


class Entities:
    """What Gazebo calls. It is no `System`: its faults go to whoever asked, and end no run."""

    def configure(self, entity: int, _plugin: Any, _ecm: Any, _events: Any) -> None:
        """Open the socket."""
        path = run_file(NAME, ".sock")
        assert path, "only the world node of a run loads this system"
        self._world, self._channel = sim.World(entity), SystemEnd(path, lambda: None)
        self._jobs: dict[int, Job] = {}
        self._pushes: dict[int, Push] = {}
        self._due = 0.0

    def pre_update(self, info: Any, ecm: Any) -> None:
        """Take requests, and take each job one iteration further."""
        if (now := time.monotonic()) < self._due:
            return
        self._ecm, self._is_paused = ecm, info.paused
        self._time = info.sim_time.total_seconds() - max(0.0, info.dt.total_seconds())
        self._pushes = {model: push for model, push in self._pushes.items() if push.keep_up(ecm)}
        for serial, request, *arguments in self._channel.receive():
            self._jobs[serial] = _REQUESTS[request](self, *arguments)
        for serial, job in list(self._jobs.items()):
            try:
                next(job)
            except StopIteration as end:
                self._answer(serial, "", end.value)
            except SimrigError as error:
                self._answer(serial, str(error))
            except Exception:
                self._answer(serial, traceback.format_exc())
        self._due = 0.0 if self._jobs or self._pushes else now + _POLL_GAP

    def reset(self, _info: Any, _ecm: Any) -> None:
        """Drop what is under way. The reset has removed its components."""
        self._pushes.clear()
        for serial in list(self._jobs):
            self._answer(serial, "the world was reset meanwhile")

    def _answer(self, serial: int, problem: str, answer: Any = None) -> None:
        del self._jobs[serial]
        self._channel.send((serial, problem, answer))

    def members(self) -> Job:
        """Answer each model's entity and whether it is static, by name, and the other names in use.

        What Gazebo had been told to add or remove before this request is done by then.
        """
        yield
        yield
        world, ecm = self._world, self._ecm
        models = {
            m.name(ecm): (m.entity(), m.static(ecm)) for m in map(sim.Model, world.models(ecm))
        }
        return models, [sim.Model(e).name(ecm) for e in (*world.lights(ecm), *world.actors(ecm))]

    def overlap(self, models: list[int], centre: Vector, radius: float) -> Job:
        """Answer those of the models that reach into a sphere in the world."""
        yield
        return [model for model in models if self._distance(model, centre) <= radius]

    def measure(self, model: int) -> Job:
        """Answer the simulated seconds, and the model's motion in the world."""
        skeleton = Skeleton(sim.Model(model), self._ecm)
        if skeleton.canonical is None or sim.Model(model).static(self._ecm):
            return self._time, Motion(world_pose(model, self._ecm)).plain()
        gauge = skeleton.gauge(skeleton.canonical, self._ecm)
        yield
        part, pose = gauge.read(self._ecm), world_pose(model, self._ecm)
        gauge.close(self._ecm)
        return self._time, Motion(pose, part.velocity_at(pose.position), part.angular).plain()

    def place(self, model: int, plain: Any) -> Job:
        """Give a model a motion in the world.

        Answer the simulated seconds, whether the world is paused, and the `Push.components` that
        the node must now remove.
        """
        motion, ecm, handle = Motion.from_plain(plain), self._ecm, sim.Model(model)
        skeleton, is_static = Skeleton(handle, ecm), handle.static(ecm)
        if skeleton.is_fixed_to_world or not skeleton.links:
            what = "has a joint to the world" if skeleton.links else "has no link"
            raise SimrigError(f"{handle.name(ecm)!r} {what}, so Gazebo cannot move it")
        if is_static and not motion.is_at_rest:
            raise SimrigError(f"{handle.name(ecm)!r} is static, so its twist must be zero")
        are_holding = [system.on_place(motion, ecm) for system in systems_of(model)]
        handle.set_world_pose_cmd(ecm, to_gz_pose(motion.pose))
        components = {}
        if not (is_static or any(are_holding)):
            if earlier := self._pushes.get(model):
                earlier.close(ecm)
            push = self._pushes[model] = Push(model, skeleton, motion, ecm)
            components = push.components
        yield
        yield  # Gazebo applies a pose command on two iterations.
        return self._time, self._is_paused, components

    def settle(self) -> Job:
        """Answer once every push has ended."""
        while self._pushes:
            yield

    def _distance(self, model: int, point: Vector) -> float:
        """Return the distance to the nearest box round a link's collisions, or to the origin."""
        distances = []
        for link in Skeleton(sim.Model(model), self._ecm).links.values():
            box = link.compute_axis_aligned_box(self._ecm)
            if box is not None and (low := box.min()).x() <= (high := box.max()).x():
                x, y, z = world_pose(link.entity(), self._ecm).inverse().apply(point)
                spans = ((low.x(), x, high.x()), (low.y(), y, high.y()), (low.z(), z, high.z()))
                distances.append(math.hypot(*(max(a - v, 0.0, v - b) for a, v, b in spans)))
        return min(distances, default=math.dist(world_pose(model, self._ecm).position, point))


_REQUESTS: dict[str, Any] = {
    name: getattr(Entities, name) for name in ("members", "overlap", "measure", "place", "settle")
}


def get_system() -> Entities:
    """Return the system, for Gazebo's loader."""
    return Entities()
