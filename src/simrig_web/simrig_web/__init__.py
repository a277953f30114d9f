"""A rosbridge server and the browser viewer."""

__all__: list[str] = []
