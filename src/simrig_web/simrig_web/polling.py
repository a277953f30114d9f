"""Waiting on the event loop for what ROS gives no notice of."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

POLL_SECONDS = 0.01


async def poll(condition: Callable[[], Any], seconds: float) -> Any:
    """Return the condition's value once it is true, or its last value after this long."""
    deadline = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < deadline:
        await asyncio.sleep(POLL_SECONDS)
    return result
