"""What the benchmarks share: one way to report a ratio, and common measurements.

A benchmark is a script that ends with `sys.exit(0 if all(results) else 1)`, over what `compare`
returned.
"""

import time

import numpy as np
import psutil


def taking_turns(rounds, *measurements):
    """Call each function in turn, round after round, and return an array of results for each.

    Every other round goes backwards, so that a machine that drifts favours no side.
    """
    results = [[] for _ in measurements]
    turns = list(zip(measurements, results, strict=True))
    for number in range(rounds):
        for measure, found in turns[:: -1 if number % 2 else 1]:
            found.append(measure())
    return [np.array(found) for found in results]


def compare(what, ours, baseline, unit, *, at_least=None, at_most=None):
    """Print a figure beside its baseline, and return whether their ratio meets the target.

    Each is a number, or one for each round. The ratio is the median of the rounds' ratios.
    """
    ratios = np.divide(ours, baseline)
    ratio = float(np.median(ratios))
    is_met = (at_least is None or ratio >= at_least) and (at_most is None or ratio <= at_most)
    target = (
        f">= {at_least:.3g}" if at_least is not None else f"<= {at_most:.3g}" if at_most else ""
    )
    spread = f", from {ratios.min():.3g} to {ratios.max():.3g}" if ratios.size > 1 else ""
    verdict = f" (target {target}: {'met' if is_met else 'MISSED'})" if target else ""
    figures = f"{np.median(ours):.4g} against {np.median(baseline):.4g} {unit}"
    print(f"{what}: {figures}, ratio {ratio:.3g}{spread}{verdict}", flush=True)
    return is_met


def timed(*works):
    """Return each function's CPU seconds in each of seven rounds, as they take turns."""

    def timer(work):
        def seconds():
            work()  # The other side has just had the caches.
            start = time.process_time()
            work()
            return time.process_time() - start

        return seconds

    return taking_turns(7, *map(timer, works))


def cpu_seconds(pid):
    """Return the CPU time that a process has used so far."""
    times = psutil.Process(pid).cpu_times()
    return times.user + times.system


def real_time_factor(run, seconds=5.0):
    """Measure a run's speed over this many wall-clock seconds, with no listener in between."""
    sim_start, start = run.sim_time(), time.monotonic()
    time.sleep(seconds)
    sim_end = run.sim_time()
    return (sim_end - sim_start) / (time.monotonic() - start)
