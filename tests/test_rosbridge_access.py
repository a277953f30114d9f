"""Who gets in, what they may use, and which files are served."""

import socket
from urllib.parse import quote

import psutil
import pytest
from std_msgs.msg import String
from visualization_msgs.msg import Marker, MarkerArray
from websockets.exceptions import InvalidStatus

from simrig_bringup.installed import find_program
from simrig_bringup.scenario import load_scenario
from simrig_core.errors import InputError, SimrigError
from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_tests.nodes import node_program, private_graph
from simrig_tests.rosbridge import Server, WebClient, http_get
from simrig_tests.run import Program, free_port
from simrig_web.options import stock_actions

TOKEN = "correct-horse"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "viewer").mkdir()
    (folder / "viewer/index.html").write_text("<p>viewer</p>")
    (folder / "viewer/app.js").write_text("app")
    (folder / "private.txt").write_text("private")
    with Server(viewer=folder / "viewer", allow_origin=["https://Lab.example:443/"]) as running:
        running.folder = folder
        yield running
        assert "Traceback" not in running.program.output


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    (folder / "token").write_text(f"{TOKEN}\r\n")
    with Server(
        token_file=folder / "token",
        viewer=folder / "never built",
        allow_topics=["/open/*"],
        allow_services=["/sim/pause"],
    ) as running:
        yield running
        assert TOKEN not in running.program.output


def handshake_status(port, path="/", **options):
    try:
        with WebClient(port, path, **options):
            return 101
    except InvalidStatus as refusal:
        return refusal.response.status_code


def scene_file(server, path, **headers):
    return http_get(server.port, f"/scene-file?uri={quote(path.as_uri(), safe='')}", **headers)[:2]


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        (None, 101),
        ("http://127.0.0.1:{port}", 101),
        ("http://localhost:{port}", 101),
        ("https://lab.example", 101),
        ("http://lab.example", 403),
        ("http://localhost:1", 403),
        ("http://stranger.example:{port}", 403),
        ("null", 403),
        ("file://", 403),
    ],
)
def test_a_page_gets_a_websocket_only_from_our_origin_or_a_listed_one(server, origin, status):
    assert (
        handshake_status(server.port, origin=origin and origin.format(port=server.port)) == status
    )


def test_an_electron_program_gets_in_where_its_origin_is_listed(tmp_path):
    port = free_port()
    processes = plan(tmp_path, allow_origin="FILE://", port=str(port)).processes
    (planned,) = (process for process in processes if process.name == "rosbridge")
    with private_graph() as (_, env), Program(*planned.command, env=env) as program:
        wait_until(lambda: psutil.Process(program.process.pid).net_connections("tcp"), "the port")
        assert handshake_status(port, origin="file://") == 101
        for other in ("null", "file://stranger.example", "http://stranger.example"):
            assert handshake_status(port, origin=other) == 403
        assert "file:" not in http_get(port, "/")[2]["Content-Security-Policy"]


def test_a_foreign_host_gets_neither_pages_nor_a_websocket(server):
    host = f"stranger.example:{server.port}"
    status, body, _ = http_get(server.port, "/", Host=host)
    assert (status, b"allow_origin" in body) == (403, True)
    upgrade = {"Upgrade": "websocket", "Connection": "Upgrade", "Origin": f"http://{host}"}
    assert http_get(server.port, "/", Host=host, **upgrade)[0] == 403
    assert http_get(server.port, "/", Host="lab.example")[0] == 200


def test_the_viewers_files_are_served_and_no_others(server):
    assert http_get(server.port, "/?view=observer")[:2] == (200, b"<p>viewer</p>")
    assert http_get(server.port, "/app.js")[2]["Content-Type"].startswith("text/javascript")
    outside = ("/../private.txt", "/%2e%2e/private.txt", f"/{server.folder}/private.txt")
    for path in (*outside, "/absent.js", "/%00", "/" + "a" * 5000):
        assert http_get(server.port, path)[0] == 404


def test_what_is_not_http_gets_an_error(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as link:
        link.sendall(b"hello\r\n\r\n")
        assert link.recv(100).startswith(b"HTTP/1.1 400")


def test_only_the_current_scenes_files_are_served(server, tmp_path):
    contents = {
        "a tree.obj": "mtllib a tree.mtl\n" + "v 0 0 0\n" * 300_000,
        "a tree.mtl": "\ufeffmap_Kd -s 1 1 1 bark.png\rmap_Ks notes.txt\r",
        "bark.png": "bark",
        "other.stl": "other",
        "notes.txt": "notes",
    }
    for name, text in contents.items():
        (tmp_path / name).write_bytes(text.encode())
    publisher = server.ros.node.create_publisher(MarkerArray, "/scene", qos.LATCHED)

    def show(*names):
        markers = [Marker(mesh_resource=(tmp_path / name).as_uri()) for name in names]
        publisher.publish(MarkerArray(markers=markers))
        wait_until(lambda: scene_file(server, tmp_path / names[0])[0] == 200, "the scene")
        replies = {name: scene_file(server, tmp_path / name) for name in contents}
        return {name for name, reply in replies.items() if reply == (200, contents[name].encode())}

    assert show("a tree.obj", "notes.txt") == {"a tree.obj", "a tree.mtl", "bark.png"}
    assert show("other.stl") == {"other.stl"}
    for headers in ({"Origin": "http://stranger.example"}, {"Host": "stranger.example"}):
        assert scene_file(server, tmp_path / "other.stl", **headers)[0] == 403


def test_everything_needs_the_token(guarded):
    port = guarded.port
    assert handshake_status(port) == handshake_status(port, "/?token=wrong") == 401
    assert http_get(port, "/")[0] == http_get(port, "/scene-file?uri=")[0] == 401
    assert handshake_status(port, f"/?token={TOKEN}") == 101
    assert handshake_status(port, additional_headers={"Authorization": f"Bearer {TOKEN}"}) == 101

    cookie = http_get(port, f"/?token={TOKEN}")[2]["Set-Cookie"].split(";")[0]
    assert TOKEN not in cookie
    assert http_get(port, "/scene-file?uri=", Cookie=f"other=1; {cookie}")[0] == 404
    assert handshake_status(port, additional_headers={"Cookie": cookie}) == 401


def test_with_no_bundle_the_page_says_what_is_missing(guarded):
    status, body, _ = http_get(guarded.port, f"/?token={TOKEN}")
    assert (status, b"npm" in body, b"never built/index.html" in body) == (503, True, True)


def test_allow_lists_hold_for_every_op_and_for_rosapi(guarded):
    for topic in ("/closed", "/open/words"):
        guarded.ros.node.create_publisher(String, topic, qos.LATCHED).publish(String(data=topic))
    with WebClient(guarded.port, f"/?token={TOKEN}") as web:
        web.send("subscribe", topic="open/words", type="std_msgs/String")
        assert web.message() == {"data": "/open/words"}
        for op in ("subscribe", "advertise", "publish"):
            web.send(op, topic="closed", type="std_msgs/String", msg={})
            assert "/closed is not in the server's allow_topics" in web.error()
        web.send("advertise_service", service="/mine", type="std_srvs/Trigger")
        assert "allow_services" in web.error()
        assert "allow_services" in web.call("/sim/reset", succeeds=False)
        assert "allow_services" in web.call("/rosapi/set_param", ["/a:b", "1"], succeeds=False)
        for service in ("has_param", "delete_param"):
            assert "allow_services" in web.call(f"/rosapi/{service}", ["/a:b"], succeeds=False)
        assert web.call("/rosapi/topics")["topics"] == ["/open/words"]
        assert web.call("/rosapi/topic_type", ["/closed"]) == {"type": ""}
        wait_until(lambda: web.call("/rosapi/publishers", ["/open/words"])["publishers"], "a node")
        assert web.call("/rosapi/publishers", ["/closed"]) == {"publishers": []}
        lister = f"{guarded.ros.node.get_fully_qualified_name()}/list_parameters"
        assert web.call("/rosapi/service_type", [lister]) == {"type": ""}
        assert web.call("/rosapi/service_node", [lister]) == {"node": ""}
        assert web.call("/rosapi/service_providers", [lister]) == {"providers": []}


def plan(folder, **arguments):
    given = {"gui": "false", "port": str(free_port()), **arguments}
    return load_scenario("pabi").plan(given, folder)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"rosbridge": "mine"}, "valid: false, simrig, stock"),
        ({"address": "0.0.0.0"}, "Add token:=SECRET, or open:=true"),
        ({"address": "0.0.0.0", "rosbridge": "stock"}, "Add token:=SECRET, or open:=true"),
        ({"address": "my machine"}, "must be an IP address"),
        ({"token": "a", "open": "true"}, "not both"),
        ({"token": "a", "token_file": "b"}, "not both"),
        ({"token": "a&b"}, "letters, digits"),
        ({"token_file": "absent"}, "cannot read it"),
        ({"token": "a", "rosbridge": "stock"}, "checks no token"),
        ({"port": "70000"}, "from 1 to 65535"),
        ({"allow_origin": "lab.example"}, "not an origin"),
        ({"allow_origin": "file:///opt/app/index.html"}, "share one, which is file://"),
        ({"allow_topics": "/a;/b"}, "takes ROS names"),
        ({"allow_services": "[]"}, "names nothing"),
    ],
)
def test_bad_arguments_are_named(tmp_path, arguments, expected):
    with pytest.raises(InputError, match=expected):
        plan(tmp_path, **arguments)


def test_a_busy_port_is_named_before_anything_starts(server, tmp_path):
    with pytest.raises(SimrigError, match=f"port {server.port} on 127.0.0.1 is busy"):
        plan(tmp_path, port=str(server.port))
    assert plan(tmp_path, port=str(server.port), rosbridge="false").processes


def test_the_stock_server_is_bound_to_the_address_too(tmp_path):
    if not find_program("rosbridge_server", "rosbridge_websocket"):
        with pytest.raises(InputError, match="ros-jazzy-rosbridge-server"):
            plan(tmp_path, rosbridge="stock")
        pytest.skip("the stock rosbridge_server cannot be installed here")
    (stock,) = (p for p in plan(tmp_path, rosbridge="stock").processes if "rosbridge" in p.name)
    with private_graph() as (_, env), Program(*stock.command, env=env) as program:
        sockets = psutil.Process(program.process.pid).net_connections
        listening = wait_until(lambda: sockets("tcp"), "the stock server's port")
        assert [each.laddr.ip for each in listening] == ["127.0.0.1"]


@pytest.mark.parametrize(
    ("topics", "services", "actions"),
    [
        (["/tf", "/arm/*"], [], ["/arm/*"]),
        (["/arm/*", "/leg/*"], ["/arm/move/_action/*", "/sim/*"], ["/arm/move"]),
        (["/arm/move"], ["/arm/move"], ["-"]),
        (["/arm/*"], ["/leg/*"], ["-"]),
    ],
)
def test_the_stock_server_is_allowed_only_actions_that_both_lists_cover(topics, services, actions):
    assert stock_actions(topics, services) == actions


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [({"address": "0.0.0.0"}, "Add token:=SECRET"), ({"dead_after": 0}, "dead_after must")],
)
def test_the_node_checks_its_parameters_when_it_runs_alone(parameters, expected):
    with (
        private_graph() as (_, env),
        node_program("simrig_web", "server", env, port=free_port(), **parameters) as program,
    ):
        assert program.wait() == 2
        assert expected in program.output
