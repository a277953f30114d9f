"""A process that only makes requests of Gazebo, because one that subscribes cannot.

Each line of its input is JSON: a service, a serialized request in hexadecimal, the names of its
type and the reply's, and the milliseconds to wait. It answers with a line of JSON: the reply in
hexadecimal, or null. It ends when its input does, so it never outlives its parent.
"""

import json
import sys

from simrig_gazebo.bindings import transport


def main() -> None:
    """Serve requests."""
    node = transport.Node()
    for line in sys.stdin:
        service, request, *types_and_timeout = json.loads(line)
        is_answered, reply = node.request_raw(service, bytes.fromhex(request), *types_and_timeout)
        print(json.dumps(reply.hex() if is_answered else None), flush=True)


if __name__ == "__main__":
    main()
