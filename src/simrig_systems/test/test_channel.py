import pytest

from simrig_core.errors import SimrigError
from simrig_core.waiting import wait_until
from simrig_systems.channel import NodeEnd, SystemEnd
from simrig_systems.run_folder import VARIABLE, run_file
from simrig_systems.status import MISSED_CHECKS, Heartbeat, Watch


@pytest.fixture(autouse=True)
def run_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv(VARIABLE, str(tmp_path_factory.mktemp("run")))


@pytest.fixture
def ends():
    heard = []
    node = NodeEnd("puppet of a/b c")
    node.connect(heard.append)
    assert not node.send(("too early",))
    system = SystemEnd(run_file("puppet of a/b c", ".sock"), lambda: system.send(("hello",)))
    wait_until(lambda: system.receive() or heard, "the greeting")
    assert heard.pop() == ("hello",)
    return system, node, heard


def test_messages_reach_the_system_whole_and_in_order(ends):
    system, node, _ = ends
    sent, received = [("joints", {n: [0.5] * n}) for n in range(100)], []
    assert all(map(node.send, sent))
    wait_until(lambda: received.extend(system.receive()) or len(received) == 100, "all of them")
    assert received == sent


def test_a_message_larger_than_the_socket_does_not_block_the_system(ends):
    system, _, heard = ends
    large = ("state", list(map(float, range(1_000_000))))
    system.send(large)
    assert not system.can_send
    for _ in range(10_000_000):
        if system.receive() or system.can_send:
            break
    assert wait_until(lambda: heard, "the large message") == [large]


def test_a_systems_exception_reaches_the_watch():
    heartbeat, watch = Heartbeat("puppet of roboy"), Watch("puppet of roboy")
    assert not watch.check()
    heartbeat.beat()
    assert watch.check()
    heartbeat.fail("ZeroDivisionError")
    with pytest.raises(SimrigError, match="'puppet of roboy' failed:\nZeroDivisionError"):
        watch.check()


@pytest.mark.parametrize(("beats", "text"), [(False, "failed to load"), (True, "stopped running")])
def test_silence_is_death(beats, text):
    watch = Watch("walker")
    if beats:
        Heartbeat("walker").beat()
    with pytest.raises(SimrigError, match=text):
        [watch.check() for _ in range(MISSED_CHECKS + 1)]
