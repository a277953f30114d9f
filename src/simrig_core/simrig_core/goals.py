"""What every robot that takes goals has in common, on a floor or in water."""

from typing import NamedTuple

GOAL_TOPIC, PLAN_TOPIC, PROGRESS_TOPIC = "goal_pose", "goal/plan", "goal/progress"
CANCEL_SERVICE = "goal/cancel"

FARTHEST = 1e6
"""Metres from the origin, that a goal may be."""
TAKEN_OVER = "a velocity command has taken over"


class Progress(NamedTuple):
    """How a robot is getting on with its newest goal."""

    state: str = "idle"
    """`idle`, `planning`, `driving`, `arrived`, `failed` or `cancelled`."""
    message: str = "it has no goal"
    """One sentence, for people."""
    remaining: float = 0.0
    """Metres along the plan, while it is driving."""
    reached: int = 0
    """How many of a boat's waypoints lie behind it."""

    @property
    def is_done(self) -> bool:
        """Whether it is neither planning nor driving."""
        return self.state not in ("planning", "driving")
