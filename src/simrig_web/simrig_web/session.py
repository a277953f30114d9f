"""One client's conversation: hands each request to the op that it names."""

from simrig_core.errors import InputError, unknown_choice
from simrig_web.ops.actions import ActionProvider, GoalSender
from simrig_web.ops.peer import LEVELS, Bridge, Handlers, Peer, Role
from simrig_web.ops.services import ServiceCaller, ServiceProvider
from simrig_web.ops.topics import Publisher, Subscriber
from simrig_web.outbox import Outbox
from simrig_web.requests import Fragments, Request, parse_request, uptime


class Session:
    """All that one client subscribes to, advertises and waits for."""

    def __init__(self, bridge: Bridge, outbox: Outbox) -> None:
        self._peer = peer = Peer(bridge, outbox)
        self._fragments = Fragments()
        self._roles: list[Role] = [
            Subscriber(peer),
            Publisher(peer),
            ServiceCaller(peer),
            ServiceProvider(peer),
            GoalSender(peer),
            ActionProvider(peer),
        ]
        self._handlers: Handlers = {
            **{op: handler for role in self._roles for op, handler in role.handlers.items()},
            "fragment": self._fragment,
            "ping": lambda request: peer.send("pong", request.id, time=uptime()),
            "set_level": self._set_level,
            "status": lambda _: None,
        }

    def handle(self, text: str | bytes, *, is_reassembled: bool = False) -> None:
        """Carry out one request, or tell the client what is wrong with it."""
        request_id, prefix = None, ""
        try:
            request = parse_request(text)
            request_id, op = request.id, request.text("op")
            if op not in self._handlers:
                raise unknown_choice("op", op, self._handlers)
            prefix = f"{op}: "
            if op == "fragment" and is_reassembled:
                raise InputError("fragments cannot hold fragments")
            self._handlers[op](request)
        except Exception as error:
            self._peer.status("error", prefix + self._peer.explain(error, prefix), request_id)

    def close(self) -> None:
        """Undo all that the client did. Calls and goals that it has sent still go out."""
        for role in self._roles:
            role.close()

    def _set_level(self, request: Request) -> None:
        self._peer.level = request.choice("level", LEVELS)

    def _fragment(self, request: Request) -> None:
        if (whole := self._fragments.add(request)) is not None:
            self.handle(whole, is_reassembled=True)
