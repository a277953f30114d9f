"""A process that only makes requests of Gazebo, because one that subscribes cannot."""

from simrig_gazebo.bindings import transport
from simrig_gazebo.worker import serve


def main() -> None:
    """Serve requests. A message is serialized and in hexadecimal; no reply is None."""
    node = transport.Node()

    def call(service: str, request: str, kind: str, reply_kind: str, timeout_ms: int) -> str | None:
        data = bytes.fromhex(request)
        is_answered, reply = node.request_raw(service, data, kind, reply_kind, timeout_ms)
        return reply.hex() if is_answered else None

    serve(call)


if __name__ == "__main__":
    main()
