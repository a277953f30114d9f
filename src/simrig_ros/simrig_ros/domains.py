"""Keeps a script's or a test's ROS traffic apart from every other program's on the machine."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

from simrig_core.claims import claim
from simrig_core.errors import SimrigError

# People use the low numbers, and from 102 on DDS's ports fall among Linux's ephemeral ones.
_DOMAINS = range(32, 100)


@contextmanager
def private_domain() -> Iterator[int]:
    """Yield a ROS domain id that no other script or test is using."""
    for domain_id in random.SystemRandom().sample(_DOMAINS, len(_DOMAINS)):
        if holder := claim(f"private domain {domain_id}"):
            with holder:
                yield domain_id
            return
    raise SimrigError("every private ROS domain is in use")
