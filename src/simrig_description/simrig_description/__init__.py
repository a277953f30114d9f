"""Robot descriptions: URDF, SDF, Gazebo Classic conversion and bridge files."""

from simrig_description.kinematics import Joint, Mimic
from simrig_description.robot import Robot, load_robot
from simrig_description.wiring import Camera

__all__ = ["Camera", "Joint", "Mimic", "Robot", "load_robot"]
