"""What each controller of a robot is, as its node is told. The defaults are ros2_controllers'."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field


@dataclass(frozen=True, kw_only=True)
class TrajectorySpec:
    """As joint_trajectory_controller. A tolerance of 0 is none."""

    action: str
    topic: str = ""
    state_topic: str = ""
    joints: list[str]
    takes_some_joints: bool = False
    may_end_moving: bool = False
    path_tolerances: dict[str, float] = field(default_factory=dict)
    goal_tolerances: dict[str, float] = field(default_factory=dict)
    stopped_speed: float = 0.01
    goal_time: float = 0.0


@dataclass(frozen=True, kw_only=True)
class GripperSpec:
    """As the gripper action controllers. An effort or speed of 0 is all that the joint has."""

    action: str
    joint: str
    is_parallel: bool = False
    """Whether it takes ParallelGripperCommand, and not GripperCommand."""
    tolerance: float = 0.01
    effort: float = 0.0
    speed: float = 0.0
    may_stall: bool = False
    stall_speed: float = 0.001
    stall_time: float = 1.0


@dataclass(frozen=True, kw_only=True)
class ForwardSpec:
    """As forward_command_controller."""

    topic: str
    joints: list[str]
    interface: str
    """position, velocity or effort."""


Spec = TrajectorySpec | GripperSpec | ForwardSpec

_BY_NAME = {kind.__name__: kind for kind in (TrajectorySpec, GripperSpec, ForwardSpec)}


def specs_text(specs: Iterable[Spec]) -> str:
    """Return them as JSON."""
    return json.dumps([(type(spec).__name__, asdict(spec)) for spec in specs])


def parse_specs(text: str) -> list[Spec]:
    """Return what `specs_text` was given."""
    return [_BY_NAME[kind](**fields) for kind, fields in json.loads(text)]
