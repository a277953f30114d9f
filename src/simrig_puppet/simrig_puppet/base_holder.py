"""Keeps a model's base at its held pose, or lets it go. Runs inside Gazebo.

Setting the pose before each step is not enough, because the step that follows moves the model
again. So that step is made to move nothing, in one of three ways:

- Tossed: the whole model starts the step rising at just the speed that gravity takes away. In free
  fall no joint bears load. This is cheap, but an IMU reads zero.
- Carried: each link's weight is cancelled by a force. Sensors then read what they would at rest,
  and the loose links below a passive joint still hang.
- Ballasted: see `simrig_puppet.ballast`. The joints bear their real load.
"""

from typing import Any
from xml.etree.ElementTree import Element

from simrig_core.errors import SimrigError
from simrig_core.transforms import Transform, Vector
from simrig_core.values import parse_switch
from simrig_puppet.ballast import Ballast
from simrig_systems import raw_ecm
from simrig_systems.gazebo import from_gz_pose, gz_math, to_gz_pose
from simrig_systems.motion import Motion

_TOLERANCE = 1e-9
"""A base that is this near to its pose is left alone, since setting a pose is costly."""

_LARGEST_CARRIED_JUMP = 0.01
"""Radians or metres. Gazebo places a force by a link's pose before the jump, so a larger one
would leave a torque."""

_NO_OFFSET: Vector = (0.0, 0.0, 0.0)

_BALLAST_WATCH = 20
"""Steps between two looks at a base that is tied to its ballast."""


class BaseHolder:
    """The base of one model."""

    def __init__(self, model: Any, links: list[Any], settings: Element, ecm: Any) -> None:
        """Take the model's `gz.sim.Link`s, the canonical one first."""

        def switch(name: str, default: str) -> bool:
            return parse_switch(settings.findtext(name, default), name)

        def numbers(name: str, default: str) -> list[float]:
            return [float(word) for word in settings.findtext(name, default).split()]

        self._model, self._root = model, links[0]
        self._root.enable_velocity_checks(ecm, True)
        self.is_anchored = settings.find("anchor") is not None
        self.is_welded = settings.findtext("anchor") == "weld"
        ballast = settings.findtext("ballast")
        self._ballast = Ballast(ballast, self._root) if ballast else None
        self._starts_held = switch("hold", "true") or self.is_anchored
        root_pose = numbers("root_pose", "0 0 0 0 0 0")
        self._root_from_model = Transform.from_xyz_rpy(root_pose[:3], root_pose[3:]).inverse()
        self._gravity = gz_math.Vector3d(*numbers("gravity", "0 0 -9.8"))
        self._zero = gz_math.Vector3d()
        masses = [link.world_inertial(ecm).mass_matrix().mass() for link in links]
        self.mass = sum(masses)
        loose = {element.get("link") for element in settings.iterfind("loose")}
        self._is_carried = bool(loose) or switch("carry", "false")
        self._lifts = [
            (link, self._gravity * -mass)
            for link, mass in zip(links, masses, strict=True)
            if link.name(ecm) not in loose
        ]
        self._start = self._model_pose(ecm)
        self.restart()

    def restart(self) -> None:
        """Go back to the start."""
        self.is_held = self._starts_held
        self._sets_velocity = False
        self._is_placed = False
        self._unwatched_steps = 0
        self._offset = _NO_OFFSET
        self._set_pose(self._start)
        if self._ballast:
            self._ballast.forget()

    @property
    def loads_joints(self) -> bool:
        """Whether the joints bear the robot's weight."""
        return self.is_welded or self._ballast is not None or not self.is_held

    def hold(self, is_held: bool, ecm: Any) -> None:
        """Take hold where the model is now, or let go."""
        if is_held and not self.is_held and not self._is_placed:
            self._set_pose(self._model_pose(ecm))
        self.is_held = is_held

    def place(self, position: tuple[float, float, float], ecm: Any) -> None:
        """Move the model's frame to a position in the world, at rest, and keep its rotation."""
        pose = self._pose if self.is_held else self._model_pose(ecm)
        self._set_pose(Transform(position, pose.rotation))
        self._is_placed, self._offset = True, _NO_OFFSET

    def shift(self, offset: Vector) -> None:
        """Hold the model this far from where it was last put, in metres along its own axes."""
        x, y, z = (new - old for new, old in zip(offset, self._offset, strict=True))
        self._offset = offset
        if self.is_held and not self.is_anchored and (x or y or z):
            self._set_pose(self._pose @ Transform((x, y, z)))
            self._is_placed = True

    def follow(self, motion: Motion) -> None:
        """Give way to another system, which is about to give the model's frame this motion."""
        if self.is_held and not motion.is_at_rest:
            raise SimrigError("the robot is held, so its twist must be zero; release it first")
        self._set_pose(motion.pose)
        self._offset = _NO_OFFSET
        # That system has Gazebo's velocity commands removed afterwards.
        self._is_placed = self._sets_velocity = False

    def step(self, seconds: float, jump: float, ecm: Any) -> None:
        """Prepare a step of this length, before which a joint jumps by `jump`."""
        if self.is_welded:
            return
        if self._ballast:
            (self._ballast.tie if self.is_held else self._ballast.untie)(ecm)
            # Gazebo keeps the velocity of zero, and so vast a mass takes many steps to stray.
            self._unwatched_steps = (self._unwatched_steps + 1) % _BALLAST_WATCH
            is_settled = self.is_held and self._sets_velocity and not (self._is_placed or jump)
            if is_settled and self._unwatched_steps:
                return
        if self.is_held or self._is_placed:
            if self._is_placed or jump or self._has_strayed(ecm):
                self._model.set_world_pose_cmd(ecm, self._gz_pose)
            if self._ballast:
                self._set_velocity(self._zero, ecm)
            elif self._is_placed or not self._is_carried or jump > _LARGEST_CARRIED_JUMP:
                self._set_velocity(self._upward * seconds, ecm)
            else:
                self._set_velocity(self._zero, ecm)
                for link, lift in self._lifts if seconds else ():
                    link.add_world_force(ecm, lift)
            self._is_placed = False
        elif self._sets_velocity:
            # Gazebo would keep these, as zero, until the world is reset.
            for command in ("LinearVelocityCmd", "AngularVelocityCmd"):
                raw_ecm.remove_component(ecm, self._root.entity(), command)
            self._sets_velocity = False

    def _set_pose(self, world_from_model: Transform) -> None:
        self._pose, self._gz_pose = world_from_model, to_gz_pose(world_from_model)
        root = to_gz_pose(world_from_model @ self._root_from_model.inverse())
        self._root_position = gz_math.Vector3d(root.pos())
        self._root_rotation = gz_math.Quaterniond(root.rot())
        self._upward = self._root_rotation.rotate_vector_reverse(self._gravity * -1.0)

    def _has_strayed(self, ecm: Any) -> bool:
        pose = self._root.world_pose(ecm)
        return not (
            pose.pos().equal(self._root_position, _TOLERANCE)
            and pose.rot().equal(self._root_rotation, _TOLERANCE)
        )

    def _set_velocity(self, linear: Any, ecm: Any) -> None:
        """Set the root link's velocity, in its own frame, and stop its turning."""
        self._root.set_linear_velocity(ecm, linear)
        self._root.set_angular_velocity(ecm, self._zero)
        self._sets_velocity = True

    def _model_pose(self, ecm: Any) -> Transform:
        return from_gz_pose(self._root.world_pose(ecm)) @ self._root_from_model
