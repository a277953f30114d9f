"""The error that carries one of simulation_interfaces' result codes."""

from simrig_core.errors import SimrigError


class RefusalError(SimrigError):
    """A request that is not carried out."""

    def __init__(self, code: str, problem: str) -> None:
        """`code` names a constant of the service's response, or else of Result."""
        super().__init__(problem)
        self.code = code
