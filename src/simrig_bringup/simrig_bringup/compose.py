"""`simrig compose`, which is `configure_vehicle` under another name."""

from simrig_composer.cli import configure_vehicle


def main(argv: list[str]) -> int:
    """Run the command."""
    return configure_vehicle(argv, "simrig compose")
