"""Contact sensing after a reset, which silences all the contact sensors in Gazebo Harmonic's world.

Those of a model that is added afterwards do work. The feelers are such a model: an invisible copy
of the world's fixed obstacles. The next reset removes it.
"""

import json
import subprocess

from simrig_core.errors import SimrigError

_TIMEOUT_MS = 30_000


class Feelers:
    """Adds the model through a process of its own, since one that subscribes cannot request."""

    def __init__(self, world: str, model_file: str) -> None:
        self._command = (
            *("gz", "service", "-s", f"/world/{world}/create", "--timeout", str(_TIMEOUT_MS)),
            *("--reqtype", "gz.msgs.EntityFactory", "--reptype", "gz.msgs.Boolean"),
            *("--req", f"sdf_filename: {json.dumps(model_file, ensure_ascii=False)}"),
        )
        self._request: subprocess.Popen[str] | None = None

    def add(self) -> None:
        """Ask Gazebo for the model, and return at once."""
        self.cancel()
        self._request = subprocess.Popen(self._command, stdout=subprocess.PIPE, text=True)

    def are_pending(self) -> bool:
        """Return whether Gazebo has yet to answer. Raises SimrigError if it has refused."""
        if self._request and self._request.poll() is not None:
            (answer, _), self._request = self._request.communicate(), None
            if "data: true" not in answer:
                raise SimrigError("Gazebo did not add the contact sensors after the reset")
        return self._request is not None

    def cancel(self) -> None:
        """Give up a request that is under way."""
        if self._request:
            self._request.kill()
            self._request.communicate()
            self._request = None
