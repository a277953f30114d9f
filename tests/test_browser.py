"""Finding the Chromium that the viewer's tests drive."""

import pytest

from simrig_record.browser import find_browser


@pytest.fixture(autouse=True)
def _bare_machine(tmp_path, monkeypatch):
    monkeypatch.delenv("SIMRIG_BROWSER", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("SIMRIG_WORKSPACE", str(tmp_path / "workspace"))


def program(path, status):
    path.write_text(f"#!/bin/sh\nexit {status}\n")
    path.chmod(0o755)
    return str(path)


def test_a_program_on_the_path_counts_only_if_it_starts(tmp_path):
    program(tmp_path / "chromium-browser", 1)
    assert find_browser() is None
    working = program(tmp_path / "google-chrome", 0)
    assert find_browser() == working


def test_the_users_choice_comes_first(tmp_path, monkeypatch):
    program(tmp_path / "chromium", 0)
    monkeypatch.setenv("SIMRIG_BROWSER", "/opt/chrome")
    assert find_browser() == "/opt/chrome"
