"""Giving a model a velocity once. Runs inside Gazebo.

Gazebo keeps a link's velocity command for ever, as zero, which would freeze the model, and Python
cannot remove it. The world node can, a few iterations later. Until then the model is commanded the
velocity that it has anyway. The node removes a mark in the same request, which says when to stop.
"""

from typing import Any

from simrig_core.transforms import Transform
from simrig_systems.entities.skeleton import Skeleton, world_pose
from simrig_systems.gazebo import gz_math, sim
from simrig_systems.motion import Motion


class Push:
    """Lasts from a model's placing until the node has removed `components`."""

    def __init__(self, model: int, skeleton: Skeleton, motion: Motion, ecm: Any) -> None:
        """Command the velocities of a model that is being put at `motion.pose`."""
        # The physics looks for a position on joints alone, so on a model it is only a mark.
        self._mark = sim.Joint(model)
        self._mark.enable_position_check(ecm, True)
        self.components = {model: ["JointPosition"]}
        """The names of the components to remove, by entity."""
        self._roots = [(skeleton.links[name], skeleton.gauge(name, ecm)) for name in skeleton.roots]
        move = motion.pose @ world_pose(model, ecm).inverse()
        for link, _ in self._roots:
            self.components[link.entity()] = ["LinearVelocityCmd", "AngularVelocityCmd"]
            _command(link, motion, move, ecm)

    def keep_up(self, ecm: Any) -> bool:
        """Call this on each later iteration, until it returns False."""
        if self._mark.position(ecm) is None:
            self.close(ecm)
            return False
        for link, gauge in self._roots:
            _command(link, gauge.read(ecm), Transform(), ecm)
        return True

    def close(self, ecm: Any) -> None:
        """Stop measuring."""
        for _, gauge in self._roots:
            gauge.close(ecm)


def _command(link: Any, motion: Motion, move: Transform, ecm: Any) -> None:
    """Make a link share a motion, once `move` has been applied to its pose in the world."""
    pose = link.world_pose(ecm)
    linear = motion.velocity_at(move.apply((pose.x(), pose.y(), pose.z())))
    # Gazebo takes them along the axes that the link has before that move.
    along_link = pose.rot().rotate_vector_reverse
    link.set_linear_velocity(ecm, along_link(gz_math.Vector3d(*linear)))
    link.set_angular_velocity(ecm, along_link(gz_math.Vector3d(*motion.angular)))
