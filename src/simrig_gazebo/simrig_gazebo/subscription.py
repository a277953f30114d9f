"""Subscriptions to Gazebo topics that hand over serialized messages, to be parsed when needed."""

import inspect
import threading
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from simrig_core.errors import InputError
from simrig_gazebo.bindings import transport
from simrig_gazebo.reception import reception
from simrig_gazebo.reminders import Reminder

_DRAIN_SECONDS = 0.05


class Subscription:
    """One Gazebo topic. It is silent until `listen`, and must be closed before Python exits."""

    def __init__(
        self,
        topic: str,
        gz_class: Any,
        on_message: Callable[[bytes], None],
        on_error: Callable[[Exception], None],
        *,
        max_rate: int = 0,
        newest_only: bool = False,
    ) -> None:
        """Prepare to call `on_message`, and `on_error` with whatever that raises.

        Args:
            topic: The Gazebo topic.
            gz_class: Its message class.
            on_message: Runs in the one thread that receives all topics, so it must be quick.
            on_error: Runs in the same thread as `on_message`.
            max_rate: Most messages a wall-clock second, or 0 for all. The rest are dropped before
                they reach Python.
            newest_only: Gives `on_message` a thread of its own, where it may be slow. Of the
                messages that arrive meanwhile, it gets the last.
        """
        self._topic = topic
        self._type_name = gz_class.DESCRIPTOR.full_name
        self._on_message = on_message
        self._on_error = on_error
        self._options = transport.SubscribeOptions()
        if max_rate:
            self._options.msgs_per_sec = max_rate
        # A node unsubscribes by topic, so two subscriptions to one topic cannot share a node.
        self._node = transport.Node()
        self._is_listening = self._has_heard = False
        self._reminder = Reminder(
            self._has_heard_anew, partial(reception.between_messages, self._register_again)
        )
        self._worker = _NewestOnly(self._deliver) if newest_only else None

    def listen(self, wanted: bool = True) -> None:
        """Start or stop receiving. Gazebo renders no sensor that nobody listens to."""
        listen_all([self], wanted)

    def close(self) -> None:
        """Stop for good. Use `close_all`, which also waits for the receiving thread."""
        self.listen(False)
        if self._worker:
            self._worker.stop()

    def _switch(self, wanted: bool) -> None:
        if wanted:
            if not self._node.subscribe_raw(
                self._topic, self._receive, self._type_name, self._options
            ):
                raise InputError(f"Gazebo refuses the topic name {self._topic!r}")
            self._has_heard = False
            self._reminder.start()
        else:
            self._reminder.stop()
            self._node.unsubscribe(self._topic)
        self._is_listening = wanted

    def _receive(self, data: bytes, _info: object) -> None:
        self._has_heard = True
        (self._worker.offer if self._worker else self._deliver)(data)
        reception.after_message(inspect.currentframe())

    def _has_heard_anew(self) -> bool:
        has_heard, self._has_heard = self._has_heard, False
        return has_heard

    def _register_again(self) -> None:
        # A further subscription registers all of the process's, and leaves no gap in this one.
        twin = transport.Node()
        twin.subscribe_raw(self._topic, lambda *_: None, self._type_name, self._options)
        twin.unsubscribe(self._topic)

    def _deliver(self, data: bytes) -> None:
        # An exception that reached gz-transport's thread would abort the process.
        try:
            self._on_message(data)
        except Exception as error:
            self._on_error(error)


def listen_all(subscriptions: Iterable[Subscription], wanted: bool) -> None:
    """Start or stop several subscriptions, with no wait between them."""
    changing = [each for each in subscriptions if each._is_listening != wanted]

    def switch() -> None:
        for subscription in changing:
            subscription._switch(wanted)

    if changing:
        reception.between_messages(switch)


def close_all(subscriptions: Iterable[Subscription]) -> None:
    """Close subscriptions, so that Python can exit."""
    subscriptions = list(subscriptions)
    listen_all(subscriptions, False)
    for subscription in subscriptions:
        subscription.close()
    # A message that was already being delivered still needs the interpreter, and gz-transport has
    # no call that waits for it.
    time.sleep(_DRAIN_SECONDS)


class _NewestOnly:
    """A thread with an inbox for one message."""

    def __init__(self, handle: Callable[[bytes], None]) -> None:
        self._handle = handle
        self._changed = threading.Condition()
        self._waiting: bytes | None = None
        self._is_stopped = False
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def offer(self, data: bytes) -> None:
        with self._changed:
            self._waiting = data
            self._changed.notify()

    def stop(self) -> None:
        with self._changed:
            self._is_stopped = True
            self._changed.notify()
        self._thread.join()

    def _work(self) -> None:
        while True:
            with self._changed:
                while self._waiting is None and not self._is_stopped:
                    self._changed.wait()
                data, self._waiting = self._waiting, None
                if self._is_stopped or data is None:
                    return
            self._handle(data)
