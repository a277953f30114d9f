"""What waits to be sent to one client: every reply, and the newest messages of each topic."""

import asyncio
from collections import deque
from collections.abc import Callable, Hashable
from typing import NamedTuple

from simrig_core.errors import InputError
from simrig_web import limits
from simrig_web.encoding import COMPRESSIONS, Format, Pieces, Sample
from simrig_web.policies import Policies
from simrig_web.requests import Id

_DEFAULT_QUEUE_LENGTH = 100
_REMEMBERED = 256


class Options(NamedTuple):
    """What one `subscribe` op asked for."""

    format: Format
    least_gap: float
    """Seconds."""
    queue_length: int
    qos: Policies | None


class Outbox:
    """Writes frames while the socket takes them. Replies go first, then topics take turns."""

    def __init__(self, write: Callable[[bytes], None]) -> None:
        self._write = write
        self._replies: deque[Pieces] = deque()
        self._due: dict[Feed, None] = {}
        self._is_blocked = False
        self.reply_bytes = 0

    def reply(self, frames: Pieces) -> None:
        """Send frames that must not be lost."""
        self._replies.append(frames)
        self.reply_bytes += sum(map(len, frames))
        self._flush()

    def offer(self, feed: "Feed") -> None:
        """Give a feed a turn."""
        self._due[feed] = None
        self._flush()

    def withdraw(self, feed: "Feed") -> None:
        """Take a feed's turn away."""
        self._due.pop(feed, None)

    def block(self) -> None:
        """Hold everything back: the socket is full."""
        self._is_blocked = True

    def unblock(self) -> None:
        """Send again."""
        self._is_blocked = False
        self._flush()

    def _flush(self) -> None:
        while not self._is_blocked and (self._replies or self._due):
            if self._replies:
                frames = self._replies.popleft()
                self.reply_bytes -= sum(map(len, frames))
            else:
                feed = next(iter(self._due))
                del self._due[feed]
                frames = feed.take()
                if feed.is_due:
                    self._due[feed] = None
            for piece in frames:
                self._write(piece)


class Feed:
    """One client's subscriptions to one topic, which share a queue and a throttle."""

    def __init__(
        self, outbox: Outbox, on_lost: Callable[[str], None], on_warning: Callable[[str], None]
    ) -> None:
        """`on_lost` is told why, if the server has to end the subscriptions."""
        self._outbox, self._on_lost, self._on_warning = outbox, on_lost, on_warning
        self._warnings: set[str] = set()
        self._loop = asyncio.get_running_loop()
        self.subscriptions: dict[Id, Options] = {}
        self._queue: deque[Sample] = deque()
        self._queued_bytes = 0
        self._gap_timer: asyncio.TimerHandle | None = None
        self._seen: dict[Hashable, None] = {}

    def merge_options(self) -> None:
        """Settle on the options, after a change to `subscriptions` that leaves at least one."""
        formats, gaps, lengths, _ = zip(*self.subscriptions.values(), strict=True)
        self._format = Format(
            max((each.compression for each in formats), key=COMPRESSIONS.index),
            any(each.ros1 for each in formats),
            formats[0].topic,
            min((each.fragment_size for each in formats if each.fragment_size), default=0),
        )
        self._least_gap = min(gaps)
        unasked = 1 if self._least_gap else _DEFAULT_QUEUE_LENGTH
        self._queue_length = min(max(length or unasked for length in lengths), limits.QUEUE_LENGTH)
        if self._gap_timer and self._gap_timer.when() > self._loop.time() + self._least_gap:
            self._gap_timer.cancel()
            self._end_gap()

    def push(self, identity: Hashable, sample: Sample) -> None:
        """Queue a message, unless it came through another DDS reader already."""
        if identity in self._seen:
            return
        self._seen[identity] = None
        if len(self._seen) > _REMEMBERED:
            del self._seen[next(iter(self._seen))]
        self._queue.append(sample)
        self._queued_bytes += sample.size
        while len(self._queue) > self._queue_length or (
            len(self._queue) > 1 and self._queued_bytes > limits.QUEUE_BYTES
        ):
            self._pop()
        if self.is_due:
            self._outbox.offer(self)

    @property
    def is_due(self) -> bool:
        """Whether a message waits, and the throttle lets it go."""
        return bool(self._queue) and self._gap_timer is None

    def take(self) -> Pieces:
        """Return the frames of the oldest message."""
        if self._least_gap:
            self._gap_timer = self._loop.call_later(self._least_gap, self._end_gap)
        try:
            return self._pop().frames(self._format)
        except InputError as error:
            self._loop.call_soon(self.lose, str(error))
            return ()

    def warn(self, text: str) -> None:
        """Tell the client, once, why it misses messages."""
        if text not in self._warnings:
            self._warnings.add(text)
            self._on_warning(text)

    def lose(self, reason: str) -> None:
        """End the subscriptions, and tell the client why."""
        if self.subscriptions:
            self._on_lost(reason)

    def close(self) -> None:
        """Send no more."""
        self._outbox.withdraw(self)
        self._queue.clear()
        self.subscriptions.clear()
        if self._gap_timer:
            self._gap_timer.cancel()

    def _pop(self) -> Sample:
        self._queued_bytes -= self._queue[0].size
        return self._queue.popleft()

    def _end_gap(self) -> None:
        self._gap_timer = None
        if self.is_due:
            self._outbox.offer(self)
