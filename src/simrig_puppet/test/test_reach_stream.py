"""Which of a topic's goals are solved, and when they count as a stream."""

from simrig_puppet.reach.stream import Stream, Wish


def wish(link, x):
    return Wish(link, "world", (x, 0, 0), None)


def test_only_the_newest_goal_waits_however_long_the_solver_takes():
    stream = Stream()
    assert [stream.add(wish("hand", x / 100), x / 30) for x in range(3)] == [True, False, False]
    assert stream.take(9) == ([wish("hand", 0.02)], False)


def test_a_goal_follows_on_one_that_is_recent_and_near():
    stream, following = Stream(), []
    for x, now in ((0, 0), (0.01, 0.1), (0.5, 0.2), (0.51, 0.3), (0.52, 2)):
        stream.add(wish("hand", x), now)
        following.append(stream.take(now)[1])
    assert following == [False, True, False, True, False]


def test_another_links_goal_holds_while_its_stream_lasts():
    stream = Stream()
    for link, now, expected in (("left", 0, 1), ("right", 0.1, 2), ("right", 0.7, 1)):
        stream.add(wish(link, 0), now)
        assert len(stream.take(now)[0]) == expected
