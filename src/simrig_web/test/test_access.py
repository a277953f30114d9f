"""The rules for hosts and origins on a server that other machines can reach."""

import socket

import pytest

from simrig_web.access import Access, AllowList, canonical_origin

EVERYTHING = AllowList("", [])


@pytest.mark.parametrize(
    ("address", "listed", "host", "origin", "is_let_in"),
    [
        ("0.0.0.0", [], "192.0.2.7:9090", "http://192.0.2.7:9090", True),
        ("0.0.0.0", [], f"{socket.gethostname()}:9090", None, True),
        ("0.0.0.0", [], "192.0.2.7:9090", "http://192.0.2.8:9090", False),
        ("0.0.0.0", [], "192.0.2.7:9090", "http://localhost:9090", False),
        ("0.0.0.0", [], "stranger.example:9090", "http://stranger.example:9090", False),
        ("127.0.0.1", [], "192.0.2.7:9090", None, False),
        ("127.0.0.1", [], "localhost:8080", "http://localhost:8080", True),
        ("::1", [], "[::1]:9090", "http://[::1]:9090", True),
        ("127.0.0.1", ["null"], "localhost:9090", "null", True),
        ("127.0.0.1", ["null"], "", None, False),
        ("127.0.0.1", ["file://"], "localhost:9090", "file://", True),
        ("127.0.0.1", ["file://"], "", None, False),
        ("127.0.0.1", [], "localhost", "file://", False),
        ("127.0.0.1", ["*"], "stranger.example", "http://other.example", True),
    ],
)
def test_pages(address, listed, host, origin, is_let_in):
    access = Access(address, listed, "", EVERYTHING, EVERYTHING)
    assert (access.refusal(host, origin, is_websocket=False) is None) == is_let_in


def test_origins_are_spelled_as_browsers_send_them():
    assert canonical_origin("HTTP://Lab.example:80/") == "http://lab.example"
    assert canonical_origin("https://[::1]:8443") == "https://[::1]:8443"
