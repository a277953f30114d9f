"""The gate: the world's system that stops Gazebo's loop between steps. `gate` has its protocol."""

GATE = "simrig's gate"
"""Names its socket."""

MODULE = "simrig_systems.lockstep.gate"

PRIORITY = -1_000_000
"""Its commands must go out before any other system looks for its own."""

NEWS = 0
"""In place of a request's serial number, in a message that answers none."""

BAD_INPUT, FAILURE = "bad input", "failure"
"""The outcomes of a request other than success, which is an empty text."""

PAUSED_ELSEWHERE = "another client of Gazebo's"
"""One cause for which steps end early."""

DESK = "simrig's desk"
"""Names the socket on which the world node takes a script's orders."""

MANIFEST = "script.json"
"""In a run's folder: what a script must know of the run."""
