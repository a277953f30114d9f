"""Stepping by Gazebo's own service, for a world node that is started alone, outside a run.

There is no gate then. Each call takes a tenth of a second or more, as it waits for statistics.
"""

from collections.abc import Callable

from simrig_gazebo.statistics import SECOND_NS, Statistics

_COUNTED_STEPS = 20
"""Gazebo never forgets a count of steps that it was given, not even at a reset, so no more than
these are asked for by count. They show the step's length, and the rest is asked for as a time."""


def take_stock_steps(
    steps: int,
    start: Statistics,
    is_ended: Callable[[], bool],
    order: Callable[..., None],
    wait: Callable[[Callable[[Statistics], bool]], Statistics],
) -> int:
    """Step a paused world unless `is_ended`, and return how many steps were taken."""

    def follow(begin: Statistics, goal: int, is_ended: Callable[[], bool]) -> Statistics:
        now = begin
        while not (now.paused and now.iterations != begin.iterations):
            # Gazebo's own window can resume or reset the world too.
            if is_ended() or not begin.iterations <= now.iterations <= goal:
                order(pause=True)
                # A report that says "paused" may still be from before the steps began.
                asked = wait(lambda _: True)
                return wait(lambda n: n.paused and n.serial > asked.serial + 1)  # noqa: B023
            now = progress(now, is_ended)
        return now

    def progress(last: Statistics, is_ended: Callable[[], bool]) -> Statistics:
        return wait(
            lambda now: now.iterations != last.iterations or now.paused != last.paused or is_ended()
        )

    now = start
    if counted := min(steps, _COUNTED_STEPS):
        order(pause=True, multi_step=counted)
        now = follow(start, start.iterations + counted, bool)
    if steps > counted == now.iterations - start.iterations and not is_ended():
        end_ns = start.time_ns + (now.time_ns - start.time_ns) // counted * steps
        sec, nsec = divmod(end_ns, SECOND_NS)
        order(pause=False, run_to_sim_time={"sec": sec, "nsec": nsec})
        now = follow(now, start.iterations + steps, is_ended)
    return now.iterations - start.iterations
