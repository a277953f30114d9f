"""Takes a robot to a goal. A system steers it, its node relays, and a worker process plans."""
