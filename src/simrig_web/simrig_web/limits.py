"""What one client may ask of the server. docs/protocol.md states the same figures."""

from simrig_core.files import MEBIBYTE

REQUEST_BYTES = 16 * MEBIBYTE
"""Of one request, whole or put together from fragments."""

NESTING = 32
"""Levels of lists and objects in a request."""

ITEMS = 100_000
"""Lists and objects in a request."""

NAME_LENGTH = 200
"""Characters in an id, or in the name of a topic, service or type."""

CLIENTS = 64
CONNECTIONS = 256
"""Open sockets, those of page and file downloads included."""

SUBSCRIPTIONS = 256
ADVERTISEMENTS = 256
"""Topics, services and actions together, for each client. The viewer takes five for a robot."""

CALLS = 64
"""Unanswered service calls of one client, and to one service of a client."""

CALL_SECONDS = 60.0
"""How long a call waits for its answer, unless it gives a `timeout`; and a goal to be accepted."""

GOALS = 64
"""Unfinished goals of one client, and of one action of a client, which keeps as many results."""

QUEUE_LENGTH = 1000
QUEUE_BYTES = 4 * MEBIBYTE
"""Of the messages of one topic that wait for one client. The newest is always kept."""

REPLY_BYTES = MEBIBYTE
"""Of replies that a client has not read. Past this, its requests wait."""

FEEDBACK_BYTES = REPLY_BYTES // 2
"""Of the same replies. Past this, the feedback of its goals is dropped."""

FRAGMENTS = 10_000
"""Of one message, in either direction."""

HANDSHAKE_SECONDS = 10.0
