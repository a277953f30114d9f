"""What the benchmarks share: one way to report a ratio, and common measurements.

A benchmark is a script that ends with `sys.exit(0 if all(results) else 1)`, over what `compare`
returned.
"""

import time

import psutil


def compare(what, ours, baseline, unit, *, at_least=None, at_most=None):
    """Print a figure beside its baseline, and return whether their ratio meets the target."""
    ratio = ours / baseline
    is_met = (at_least is None or ratio >= at_least) and (at_most is None or ratio <= at_most)
    target = f">= {at_least:g}" if at_least is not None else f"<= {at_most:g}" if at_most else ""
    verdict = f" (target {target}: {'met' if is_met else 'MISSED'})" if target else ""
    print(
        f"{what}: {ours:.4g} against {baseline:.4g} {unit}, ratio {ratio:.3g}{verdict}", flush=True
    )
    return is_met


def timed(work):
    """Return the least CPU seconds of five runs of a function, and its result."""
    seconds = []
    for _ in range(5):
        start = time.process_time()
        result = work()
        seconds.append(time.process_time() - start)
    return min(seconds), result


def cpu_seconds(pid):
    """Return the CPU time that a process has used so far."""
    times = psutil.Process(pid).cpu_times()
    return times.user + times.system


def real_time_factor(run, seconds=8.0):
    """Measure a run's speed over this many wall-clock seconds, with no listener in between."""
    sim_start, start = run.sim_time(), time.monotonic()
    time.sleep(seconds)
    sim_end = run.sim_time()
    return (sim_end - sim_start) / (time.monotonic() - start)
