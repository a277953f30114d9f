"""Recording, replay and video. docs/record.md is the manual."""

__all__: list[str] = []
