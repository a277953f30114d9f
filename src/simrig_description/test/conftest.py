import pytest


@pytest.fixture
def write(tmp_path):
    """Return a function that saves a text under a relative name, and returns its path."""

    def save(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    return save
