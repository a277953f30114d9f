"""HTTPS and WSS, the certificate, and how another device is invited."""

import contextlib
import hashlib
import json
import shutil
import socket
import ssl
import stat
import subprocess
import sys
from urllib.request import HTTPSHandler, ProxyHandler, build_opener

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from simrig_bringup.scenario import load_scenario
from simrig_core.errors import InputError
from simrig_core.waiting import wait_until
from simrig_tests.nodes import private_graph
from simrig_tests.rosbridge import WebClient, http_get
from simrig_tests.run import Program, free_port
from simrig_tests.viewer import chromium

TOKEN = "s3cret"

IN_A_NETWORK = """ip link set lo up && ip link add wlan0 type veth peer name veth1 &&
ip addr add 10.213.7.5/24 dev wlan0 && ip link set wlan0 up && ip link set veth1 up && exec "$@" """
READY_LINE = """import sys, pathlib
from simrig_bringup.scenario import load_scenario
given = {"gui": "false", "address": "0.0.0.0", "token": "s3cret", "tls": "true"}
plan = load_scenario("pabi").plan(given, pathlib.Path(sys.argv[1]))
print(plan.nodes[-1].parameters["ready_line"])
"""


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(folder := tmp_path_factory.mktemp("state")))
        yield folder


def plan(folder, **arguments):
    given = {"gui": "false", "port": free_port(), **arguments}
    folder.mkdir(exist_ok=True)
    return load_scenario("pabi").plan({k: str(v) for k, v in given.items()}, folder)


@contextlib.contextmanager
def serving(folder, **arguments):
    """Yield the port of the server that these arguments plan, and its run's `ready` lines."""
    planned = plan(folder, port=(port := free_port()), **arguments)
    (process,) = (each for each in planned.processes if each.name == "rosbridge")

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with private_graph() as (_, env), Program(*process.command, env=env) as program:
        wait_until(is_listening, "the port")
        yield port, planned.nodes[-1].parameters["ready_line"]
        assert program.stop() == 0
        assert "Traceback" not in program.output


@pytest.fixture(scope="module")
def server(state, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("run"), tls=True, token=TOKEN) as (port, ready):
        yield port, ready, ssl.create_default_context(cafile=state / "simrig/tls/server.pem")


def own_pair(folder, name, *options):
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-subj", "/CN=lab", *options]
    command += ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key


def test_pages_and_websockets_share_the_port_and_need_the_token(server):
    port, ready, trust = server
    assert f"https://127.0.0.1:{port}/" in ready
    opener = build_opener(ProxyHandler({}), HTTPSHandler(context=trust))
    with opener.open(f"https://localhost:{port}/viewer.js?token={TOKEN}") as answer:
        assert len(answer.read()) == int(answer.headers["Content-Length"]) > 500_000
        assert "Secure" in answer.headers["Set-Cookie"]
    with connect(f"wss://127.0.0.1:{port}/?token={TOKEN}", ssl=trust, proxy=None) as client:
        client.send(json.dumps({"op": "ping"}))
        assert json.loads(client.recv(30))["op"] == "pong"
        shown = hashlib.sha256(client.socket.getpeercert(binary_form=True)).hexdigest()
    assert (client.close_code, shown in ready) == (1000, True)
    with pytest.raises(InvalidStatus, match="401"):
        connect(f"wss://127.0.0.1:{port}/", ssl=trust, proxy=None)


def test_without_tls_nothing_is_served_but_the_way_there(server):
    port = server[0]
    status, _, headers = http_get(port, "/?a=b")
    assert (status, headers["Location"]) == (307, f"https://127.0.0.1:{port}/?a=b")
    assert http_get(port, "/", Host="stranger.example")[0] == 403
    with pytest.raises(InvalidStatus, match="403"):
        WebClient(port, f"/?token={TOKEN}")


def test_a_browser_is_asked_for_the_token_whenever_it_is_missing_or_wrong(server):
    def give(token):
        page.get_by_label("Token").fill(token)
        page.get_by_role("button", name="Connect").click()

    with chromium() as start:
        page = start().new_page(ignore_https_errors=True)
        page.goto(address := f"http://127.0.0.1:{server[0]}/")
        give(TOKEN)
        expect(page.get_by_role("alert")).to_contain_text("Waiting for a scenario")
        assert page.url.startswith("https://")
        for query in ("", "?token=wrong"):  # Its cookie now gets it the page.
            page.goto(address.replace("http", "https") + query)
            expect(page.get_by_role("alert")).to_contain_text("The token is missing or wrong")
        give(TOKEN)
        expect(page.get_by_role("alert")).to_contain_text("Waiting for a scenario")


def test_the_certificate_is_made_once_and_kept_private(server, state, tmp_path):
    file = state / "simrig/tls/server.pem"
    assert [stat.S_IMODE(each.stat().st_mode) for each in (file, file.parent)] == [0o600, 0o700]
    before = file.read_bytes()
    plan(tmp_path / "a", tls=True)
    assert file.read_bytes() == before
    file.chmod(0o644)
    with pytest.raises(InputError, match="other users can read this key"):
        plan(tmp_path / "b", tls=True)
    file.chmod(0o600)


def test_an_expired_certificate_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    (file := tmp_path / "simrig/tls/server.pem").parent.mkdir(parents=True)
    old = b"".join(each.read_bytes() for each in own_pair(tmp_path, "a", "-nodes", "-days", "1"))
    file.write_bytes(old)
    file.chmod(0o600)
    plan(tmp_path / "run", tls=True)
    assert file.read_bytes() != old


def test_a_users_own_certificate_is_served(tmp_path):
    certificate, key = own_pair(tmp_path, "lab", "-nodes")
    trust = ssl.create_default_context(cafile=certificate)
    with (
        serving(tmp_path / "run", tls_cert=certificate, tls_key=key) as (port, _),
        connect(f"wss://127.0.0.1:{port}/", ssl=trust, proxy=None) as client,
    ):
        assert client.socket.getpeercert()["subject"] == ((("commonName", "lab"),),)


def test_files_that_will_not_do_are_named_before_anything_starts(tmp_path):
    certificate, key = own_pair(tmp_path, "a", "-nodes")
    locked = own_pair(tmp_path, "b", "-passout", "pass:word")
    cases = {
        "a.key: it holds no certificate": {"tls_cert": key, "tls_key": key},
        "a.crt: it holds no private key": {"tls_cert": certificate},
        "a.key: it is not the key of .*b.crt": {"tls_cert": locked[0], "tls_key": key},
        "b.key: the key has a passphrase": {"tls_cert": locked[0], "tls_key": locked[1]},
        "cannot read it": {"tls_cert": tmp_path / "absent"},
        "needs tls_cert": {"tls_key": key},
        "not both": {"tls": False, "tls_cert": certificate},
        "gets no TLS": {"tls": True, "rosbridge": "stock"},
    }
    for number, (problem, arguments) in enumerate(cases.items()):
        with pytest.raises(InputError, match=problem):
            plan(tmp_path / str(number), **arguments)


def test_off_loopback_a_qr_code_gives_the_address_without_the_token(state, tmp_path):
    command = ["unshare", "-rn", "sh", "-c", IN_A_NETWORK, "sh"]
    if not shutil.which("ip") or subprocess.run([*command, "true"], capture_output=True).returncode:
        pytest.skip("this machine cannot make network namespaces")
    command += [sys.executable, "-P", "-c", READY_LINE, tmp_path]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    lines = [line for line in output.splitlines() if line.startswith("█")]
    rows = [[c in half for c in line] for line in lines for half in ("█▀", "█▄")]
    picture = np.kron(np.array(rows, np.uint8) * 255, np.ones((8, 8), np.uint8))
    assert cv2.QRCodeDetector().detectAndDecode(picture)[0] == "https://10.213.7.5:9090/"
    assert TOKEN not in output
