"""What every simrig node shares: start-up, QoS, conversions and diagnostics."""

__all__: list[str] = []
