"""The quality of service that a request asks for: its `qos`, or `latch` and `queue_size`."""

from typing import Any, NamedTuple

from rclpy.duration import Duration
from rclpy.qos import (
    DeadlineBestAvailable,
    DurabilityPolicy,
    HistoryPolicy,
    QoSProfile,
    ReliabilityPolicy,
)

from simrig_core.errors import InputError, unknown_choice
from simrig_web import limits
from simrig_web.requests import Request, misfit

_SECOND = 1_000_000_000

_ENDLESS = 2**31 - 1
"""Seconds. DDS can count no further."""

_SHORTEST_DEADLINE = _SECOND // 1000
"""DDS wakes a thread at every missed deadline."""

_BEST_DEADLINE: int = DeadlineBestAvailable.nanoseconds

_DEFAULT_DEPTH = 100

_DEFAULT_LIFESPAN = _SECOND
"""Keeps old commands from the subscribers that come later."""

_KEYS = ("history", "depth", "reliability", "durability", "deadline", "lifespan")
_WITHOUT_EFFECT = ("liveliness", "liveliness_lease_duration", "avoid_ros_namespace_conventions")
"""The rest of a ROS profile, which the protocol leaves out."""

_HISTORIES = ("keep_last", "keep_all")
_RELIABILITIES = ("reliable", "best_effort", "best_available")
_DURABILITIES = ("transient_local", "volatile", "best_available")


class Policies(NamedTuple):
    """A QoS profile that can be a key. Durations are nanoseconds, and 0 is the default of DDS."""

    reliability: ReliabilityPolicy
    durability: DurabilityPolicy
    depth: int = 0
    deadline: int = 0
    lifespan: int = 0

    def profile(self) -> QoSProfile:
        """Return it as rclpy takes it."""
        return QoSProfile(
            history=HistoryPolicy.KEEP_LAST if self.depth else HistoryPolicy.SYSTEM_DEFAULT,
            depth=self.depth,
            reliability=self.reliability,
            durability=self.durability,
            deadline=Duration(nanoseconds=self.deadline),
            lifespan=Duration(nanoseconds=self.lifespan),
        )


def reader_policies(wish: Policies | None, offer: QoSProfile) -> Policies:
    """Return the policies with which a subscription reads one publisher, given its `qos`."""
    is_kept = offer.durability == DurabilityPolicy.TRANSIENT_LOCAL
    best = DurabilityPolicy.TRANSIENT_LOCAL if is_kept else DurabilityPolicy.VOLATILE
    if wish is None:
        # What lives as briefly as a client's commands is not state that a latecomer needs.
        is_brief = 0 < offer.lifespan.nanoseconds <= _DEFAULT_LIFESPAN
        return Policies(offer.reliability, DurabilityPolicy.VOLATILE if is_brief else best)
    # DDS would settle "best available" once, for the publishers that are there at first.
    if wish.reliability in (ReliabilityPolicy.SYSTEM_DEFAULT, ReliabilityPolicy.BEST_AVAILABLE):
        wish = wish._replace(reliability=offer.reliability)
    if wish.durability == DurabilityPolicy.BEST_AVAILABLE:
        wish = wish._replace(durability=best)
    elif wish.durability == DurabilityPolicy.SYSTEM_DEFAULT:
        wish = wish._replace(durability=DurabilityPolicy.VOLATILE)
    return wish._replace(deadline=0) if wish.deadline == _BEST_DEADLINE else wish


def mismatch(offer: QoSProfile, reader: Policies) -> str:
    """Return why DDS will not connect a publisher to a reader, or nothing if it will."""
    if reader.reliability == ReliabilityPolicy.RELIABLE != offer.reliability:
        return "it is best_effort, and qos.reliability is reliable"
    if reader.durability == DurabilityPolicy.TRANSIENT_LOCAL != offer.durability:
        return "it is volatile, and qos.durability is transient_local"
    if reader.deadline and not 0 < offer.deadline.nanoseconds <= reader.deadline:
        return "it does not promise to keep qos.deadline"
    return ""


def publisher_policies(request: Request) -> Policies:
    """Return the policies for a request that advertises a topic."""
    if policies := stated_policies(request):
        return policies
    depth = min(request.count("queue_size", 0) or _DEFAULT_DEPTH, limits.QUEUE_LENGTH)
    # Transient-local in either case, for a subscriber that asks for it hears no other publisher.
    kept = Policies(ReliabilityPolicy.RELIABLE, DurabilityPolicy.TRANSIENT_LOCAL, depth=1)
    if request.switch("latch", False):
        return kept
    return kept._replace(depth=depth, lifespan=_DEFAULT_LIFESPAN)


def stated_policies(request: Request) -> Policies | None:
    """Return a request's `qos`, if it has one. What that leaves out is the default of DDS."""
    if (stated := request.fields.get("qos")) is None:
        return None
    if not isinstance(stated, dict):
        raise misfit("qos", "an object", stated)
    for key in stated.keys() - {*_KEYS, *_WITHOUT_EFFECT}:
        raise unknown_choice("qos field", key, _KEYS)
    qos = Request({f"qos.{k}": v.lower() if isinstance(v, str) else v for k, v in stated.items()})

    def policy(kind: Any, key: str, valid: tuple[str, ...]) -> Any:
        is_absent = qos.fields.get(key) is None
        return kind.SYSTEM_DEFAULT if is_absent else kind[qos.choice(key, valid).upper()]

    depth = min(qos.count("qos.depth", 0), limits.QUEUE_LENGTH)
    if policy(HistoryPolicy, "qos.history", _HISTORIES) == HistoryPolicy.KEEP_ALL:
        # A publisher that really kept all would hold up every client for one slow subscriber.
        depth = limits.QUEUE_LENGTH
    return Policies(
        policy(ReliabilityPolicy, "qos.reliability", _RELIABILITIES),
        policy(DurabilityPolicy, "qos.durability", _DURABILITIES),
        depth,
        _deadline(qos),
        _duration(qos, "qos.lifespan"),
    )


def _deadline(qos: Request) -> int:
    if qos.fields.get("qos.deadline") == "best_available":
        return _BEST_DEADLINE
    if 0 < (deadline := _duration(qos, "qos.deadline")) < _SHORTEST_DEADLINE:
        least = _SHORTEST_DEADLINE / _SECOND
        raise InputError(f"qos.deadline must be at least {least} s, not {deadline / _SECOND:g}")
    return deadline


def _duration(qos: Request, key: str) -> int:
    value = qos.fields.get(key)
    if value in (None, "infinite"):
        return 0
    if type(value) in (int, float):
        nanoseconds = round(qos.number(key) * _SECOND)
    elif isinstance(value, dict) and set(value) in ({"secs", "nsecs"}, {"sec", "nanosec"}):
        parts = Request({f"{key}.{name}": part for name, part in value.items()})
        nanoseconds = sum(
            parts.count(f"{key}.{name}") * (_SECOND if name.startswith("sec") else 1)
            for name in value
        )
    else:
        raise misfit(key, 'seconds, an object with secs and nsecs, or "infinite"', value)
    return nanoseconds if nanoseconds < _ENDLESS * _SECOND else 0
