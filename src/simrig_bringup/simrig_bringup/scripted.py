"""The front end behind `simrig.start`: a process that runs one scenario for a script.

Its first line of input is JSON: the `words` of an `up` command, and a `domain_id` or null. It ends
when its input does, so also when the script is killed. It prints the run's folder and a failure as
lines of JSON, and the `ready` line between them.
"""

import json
import os
import signal
import sys
import threading
from contextlib import ExitStack, suppress

from simrig_bringup.lifetime import claim_partition, planned_run
from simrig_bringup.supervisor import supervise
from simrig_bringup.up import parse
from simrig_bringup.with_gazebo import restart_with_gazebo
from simrig_core.claims import claim
from simrig_core.errors import InputError, SimrigError
from simrig_ros.domains import private_domain
from simrig_web.port import listen

_PORTS = range(9100, 10000)
"""Below those that Linux hands out by itself, one of which could be taken before the server is."""


def _run(words: list[str], domain_id: int | None) -> None:
    scenario, given = parse(words)
    if given.get("role", scenario.defaults["role"]).lower() == "nodes":
        raise InputError("a script runs beside Gazebo, so its role cannot be nodes")
    with ExitStack() as claims:
        if domain_id is None:
            os.environ.pop("GZ_PARTITION", None)
            domain_id = _unused_domain(claims)
        os.environ["ROS_DOMAIN_ID"] = str(domain_id)
        given = {"gui": "false", **given, "paused": "true"}
        if "port" not in given:
            given["port"] = str(_unused_port(claims))
        with planned_run(scenario, given, is_scripted=True) as plan:
            _say(folder=str(plan.run_dir))
            supervise(plan.processes, plan.environment)


def _unused_domain(claims: ExitStack) -> int:
    """Claim one that is neither the user's own, nor that of a run that `up` started."""
    while True:
        domain_id = claims.enter_context(private_domain())
        if holder := claim_partition(f"simrig-{domain_id}"):
            holder.close()
            if str(domain_id) != os.environ.get("ROS_DOMAIN_ID"):
                return domain_id


def _unused_port(claims: ExitStack) -> int:
    for port in _PORTS:
        if holder := claim(f"port {port}"):
            claims.enter_context(holder)
            with suppress(SimrigError):
                listen("127.0.0.1", port).close()
                return port
    raise SimrigError(f"every port from {_PORTS[0]} to {_PORTS[-1]} is busy")


def _say(**news: object) -> None:
    with suppress(OSError):  # The script may have gone.
        os.write(sys.stdout.fileno(), f"{json.dumps(news)}\n".encode())


def _end_with_input() -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


def main() -> int:
    """Run the scenario, and return the exit status of `up`."""
    restart_with_gazebo()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    request = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with_input, daemon=True).start()
    try:
        _run(**request)
    except SimrigError as error:
        _say(error=str(error), is_input=isinstance(error, InputError))
        return error.exit_status
    return 0


if __name__ == "__main__":
    sys.exit(main())
