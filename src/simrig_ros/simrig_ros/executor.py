"""An executor that costs a message or a timer's tick a fraction of what rclpy's own does.

rclpy's gathers all of a node's entities anew, twice for each callback: 0.9 ms for a small node, and
more than a core for a fleet. Its EventsExecutor is experimental, and takes no guard conditions.
"""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from rclpy.exceptions import InvalidHandle
from rclpy.executors import SingleThreadedExecutor, TimeoutException
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.waitable import NumberOfEntities

from simrig_ros.readers import NeverExecuted


class LeanExecutor(SingleThreadedExecutor):
    """Keeps one node's wait set, and calls its subscriptions, timers and events directly.

    All that is rarer goes to rclpy's executor. Callbacks run one at a time, but a coroutine that is
    suspended does not hold back the subscriptions and timers of its callback group.
    """

    def __init__(self, node: Node) -> None:
        super().__init__(context=node.context)
        self._node, self._is_stopped, self._is_woken = node, False, False
        self.add_node(node)

    def spin(self) -> None:
        """Run callbacks until `stop`, or until ROS shuts down."""
        while self._goes_on():
            self._is_woken = False
            self._run_all_that_is_ready()
            # rclpy's executor may have taken the signal after it had run the tasks.
            if not self._is_woken:
                with ExitStack() as in_use:
                    self._run_messages_and_timers(in_use)

    def wake(self) -> None:
        """Have the tasks run, and the node's entities gathered anew. Any thread may call this."""
        self._is_woken = True
        super().wake()

    def create_task(self, callback: Any, *args: Any, **kwargs: Any) -> Any:
        """Have a function or coroutine run. Any thread may call this, and so may a task."""
        task = super().create_task(callback, *args, **kwargs)
        self.wake()
        return task

    def stop(self) -> None:
        """Make `spin` return after the callback that is running. Any thread may call this."""
        self._is_stopped = True
        self.wake()

    def _goes_on(self) -> bool:
        return not self._is_stopped and self.context.ok()

    def _run_all_that_is_ready(self) -> None:
        with suppress(TimeoutException):
            while True:
                task, _, _ = self.wait_for_ready_callbacks(timeout_sec=0)
                task()
                task.result()

    def _run_messages_and_timers(self, in_use: ExitStack) -> None:
        """Return when anything else is ready, or the node has gained or lost an entity."""

        def held(
            entities: Any, handle: Callable[[Any], Any] = lambda each: each.handle
        ) -> list[Any]:
            alive = []
            for entity in list(entities):
                with suppress(InvalidHandle):
                    in_use.enter_context(handle(entity))
                    alive.append(entity)
            return alive

        node = self._node
        in_use.enter_context(self.context.handle)
        all_guards = [self._guard, self._sigint_gc, *node.guards]
        ours = [s for s in [*node.subscriptions] if not isinstance(s.callback_group, NeverExecuted)]
        subscriptions = {each.handle.pointer: each for each in held(ours)}
        timers = {each.handle.pointer: each for each in held(node.timers)}
        guards = {each.handle.pointer: each for each in held(all_guards)}
        clients, services = held(node.clients), held(node.services)
        waitables = held(node.waitables, lambda waitable: waitable)
        count = NumberOfEntities(*map(len, (subscriptions, guards, timers, clients, services)))
        for waitable in waitables:
            count += waitable.get_num_entities()
        wait_set = rclpy_implementation.WaitSet(
            *(count.num_subscriptions, count.num_guard_conditions, count.num_timers),
            *(count.num_clients, count.num_services, count.num_events, self.context.handle),
        )
        additions = [
            *((wait_set.add_subscription, each.handle) for each in subscriptions.values()),
            *((wait_set.add_timer, each.handle) for each in timers.values()),
            *((wait_set.add_guard_condition, each.handle) for each in guards.values()),
            *((wait_set.add_client, each.handle) for each in clients),
            *((wait_set.add_service, each.handle) for each in services),
            *((each.add_to_wait_set, wait_set) for each in waitables),
        ]
        ready = wait_set.get_ready_entities
        while self._goes_on():
            wait_set.clear_entities()
            try:
                for add, argument in additions:
                    add(argument)
            except InvalidHandle:
                return  # A callback, or another thread, has destroyed it.
            wait_set.wait(-1)
            # Waiting clears an event, so rclpy's executor would not find it.
            for waitable in [each for each in waitables if each.is_ready(wait_set)]:
                with suppress(InvalidHandle):
                    self._call(self._take_waitable(waitable))
            if triggered := [guards[each] for each in ready("guard_condition") if each in guards]:
                # At a signal, rclpy shuts down only after this, and wakes nobody again.
                self._is_stopped |= self._sigint_gc in triggered
                for guard in triggered:
                    with suppress(InvalidHandle):
                        guard.trigger()  # Waiting has cleared it.
                return
            if ready("service") or ready("client"):
                return
            for pointer in ready("timer"):
                # An earlier callback may have cancelled or reset it.
                if timers[pointer].handle.is_timer_ready():
                    self._call(self._take_timer(timers[pointer]))
            for pointer in ready("subscription"):
                self._call(self._take_subscription(subscriptions[pointer]))

    def _call(self, execute: Callable[[], Any] | None) -> None:
        if execute:
            coroutine = execute()
            with suppress(StopIteration):
                coroutine.send(None)
                self.create_task(coroutine)
