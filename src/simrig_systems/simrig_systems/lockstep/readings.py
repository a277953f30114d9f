"""What a script may ask of the world's models. Runs inside Gazebo."""

from typing import Any

from simrig_core.errors import unknown_choice
from simrig_core.transforms import Transform
from simrig_systems.entities import OWN_PREFIX
from simrig_systems.entities.skeleton import Skeleton, world_pose
from simrig_systems.gazebo import ONE_AXIS_JOINTS, sim, to_gz_pose
from simrig_systems.motion import Motion

_STIR = 1.37e-4
"""Metres or radians: far more than the physics overlooks, and no round number."""


class _Model:
    """One model, whose joints and velocity the physics reports from the next iteration on."""

    def __init__(self, entity: int, ecm: Any) -> None:
        self.entity, handle = entity, sim.Model(entity)
        skeleton = Skeleton(handle, ecm)
        self.links, self.is_fixed = skeleton.links, skeleton.is_fixed_to_world
        joints = map(sim.Joint, handle.joints(ecm))
        self.joints = {j.name(ecm): j for j in joints if j.type(ecm).name in ONE_AXIS_JOINTS}
        for joint in self.joints.values():
            joint.enable_position_check(ecm, True)
            joint.enable_velocity_check(ecm, True)
        self.gauge = None
        if skeleton.canonical and not handle.static(ecm):
            self.gauge = skeleton.gauge(skeleton.canonical, ecm)


class Readings:
    """Each reading takes plain values and returns them. Poses and velocities are in the world."""

    def __init__(self, world: Any, ecm: Any) -> None:
        """Take a `gz.sim.World`."""
        self._world, self._ecm = world, ecm
        self._entities: list[int] = []
        self._models: dict[str, _Model] = {}

    def survey(self) -> None:
        """Take in the models that have come and gone. It changes `ecm`, so not in `post_update`."""
        if (entities := self._world.models(self._ecm)) != self._entities:
            known = {model.entity: model for model in self._models.values()}
            self._entities, self._models = entities, {}
            for entity in entities:
                if not (name := sim.Model(entity).name(self._ecm)).startswith(OWN_PREFIX):
                    self._models[name] = known.get(entity) or _Model(entity, self._ecm)

    def models(self) -> list[str]:
        """Return the models' names."""
        return sorted(self._models)

    def entity(self, model: str) -> int:
        """Return a model's number."""
        return self._model(model).entity

    def link(self, model: str, link: str) -> Any:
        """Return a `gz.sim.Link`."""
        if link not in (links := self._model(model).links):
            raise unknown_choice("link", link, links)
        return links[link]

    def links(self, model: str) -> tuple[list[str], float]:
        """Return the names of a model's links, and their mass in kg."""
        links = self._model(model).links
        inertials = (link.world_inertial(self._ecm) for link in links.values())
        return list(links), sum(each.mass_matrix().mass() for each in inertials if each)

    def pose(self, model: str, link: str | None) -> tuple[Any, ...]:
        """Return the position and rotation of a model, or of one of its links."""
        entity = self.entity(model) if link is None else self.link(model, link).entity()
        return tuple(world_pose(entity, self._ecm))

    def velocity(self, model: str) -> tuple[Any, ...]:
        """Return the linear and angular velocity of a model's frame."""
        found = self._model(model)
        part = found.gauge.read(self._ecm) if found.gauge else Motion(Transform())
        return part.velocity_at(world_pose(found.entity, self._ecm).position), part.angular

    def joint_names(self, model: str) -> list[str]:
        """Return those of the joints that have a position."""
        return list(self._model(model).joints)

    def joints(self, model: str) -> tuple[list[float], list[float]]:
        """Return their positions, and their velocities."""
        ecm, joints = self._ecm, self._model(model).joints.values()
        return (
            [(joint.position(ecm) or [0.0])[0] for joint in joints],
            [(joint.velocity(ecm) or [0.0])[0] for joint in joints],
        )

    def loose_poses(self) -> dict[int, Transform]:
        """Return, by entity, the pose in its parent of each part of the models that can move."""
        poses: dict[int, Transform] = {}

        def add(entity: int, parent: Transform) -> None:
            model, pose = sim.Model(entity), world_pose(entity, self._ecm)
            poses[entity] = parent.inverse() @ pose
            for link in model.links(self._ecm):
                poses[link] = pose.inverse() @ world_pose(link, self._ecm)
            for inner in model.models(self._ecm):
                add(inner, pose)

        for each in self._models.values():
            if each.gauge:
                add(each.entity, Transform())
        return poses

    def stir(self) -> None:
        """Move every link that can move a little, in the step before a reset. It changes `ecm`.

        The physics reports a link only if it is not where the last step left it, and a reset does
        not make it forget. A link that was posed as in the last episode would seem not to move.
        """
        ecm = self._ecm
        for model in self._models.values():
            if model.is_fixed:
                for joint in model.joints.values():
                    joint.reset_position(ecm, [(joint.position(ecm) or [0.0])[0] + _STIR])
            elif model.gauge:
                lifted = Transform((0.0, 0.0, _STIR)) @ world_pose(model.entity, ecm)
                sim.Model(model.entity).set_world_pose_cmd(ecm, to_gz_pose(lifted))

    def _model(self, name: str) -> _Model:
        if name not in self._models:
            raise unknown_choice("model", name, self._models)
        return self._models[name]
