"""A process that only makes world-control requests, because one that subscribes cannot.

Each line of its input holds a WorldControl's fields as JSON; it answers with a line `true` or
`false`. It ends when its input does, so it never outlives its parent.
"""

import json
import signal
import sys

from simrig_gazebo.bindings import message_type, transport

TIMEOUT_MS = 10_000


def main(world: str) -> None:
    """Serve requests for the world of this name."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    node = transport.Node()
    control, boolean = message_type("WorldControl"), message_type("Boolean")
    for line in sys.stdin:
        request = control(**json.loads(line))
        answered, reply = node.request(
            f"/world/{world}/control", request, control, boolean, TIMEOUT_MS
        )
        print(json.dumps(bool(answered and reply.data)), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
