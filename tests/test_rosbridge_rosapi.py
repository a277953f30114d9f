"""The rosapi services, against real rclpy nodes."""

from geometry_msgs.msg import PointStamped
from rcl_interfaces.msg import ParameterDescriptor
from std_srvs.srv import Empty, Trigger

from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_tests.actions import COUNT, counting_server, wait_for_action


def test_rosapi_describes_the_graph(server, web, name):
    node = server.ros.node
    node.create_publisher(PointStamped, name, qos.STREAM)
    node.create_service(Trigger, name, lambda _, response: response)
    kind, node_name = "geometry_msgs/msg/PointStamped", node.get_fully_qualified_name()
    wait_until(lambda: name in web.call("/rosapi/services")["services"], "the service")
    web.wait_for_topic(name)

    topics = web.call("rosapi/topics", type="rosapi/Topics")
    assert topics["types"][topics["topics"].index(name)] == kind
    found = web.call("/rosapi/topics_for_type", {"type": "geometry_msgs/PointStamped"})
    assert name in found["topics"]
    assert web.call("/rosapi/service_type", [name]) == {"type": "std_srvs/srv/Trigger"}
    wait_until(
        lambda: {node_name, "/rosbridge"} <= set(web.call("/rosapi/nodes")["nodes"]), "nodes"
    )
    wait_until(lambda: name in web.call("/rosapi/node_details", [node_name])["services"], "details")
    assert name in web.call("/rosapi/node_details", {"node": node_name})["publishing"]
    assert "unknown node" in web.call("/rosapi/node_details", ["/nobody"], succeeds=False)

    raw = web.call("/rosapi/topics_and_raw_types")
    sections = raw["typedefs_full_text"][raw["topics"].index(name)].split(f"\n{'=' * 80}\n")
    assert "Point point" in sections[0]
    assert [section.splitlines()[0] for section in sections[1:]] == [
        "MSG: std_msgs/Header", "MSG: builtin_interfaces/Time", "MSG: geometry_msgs/Point",
    ]  # fmt: skip

    fix, *nested = web.call("/rosapi/message_details", ["sensor_msgs/NavSatFix"])["typedefs"]
    at = fix["fieldnames"].index("position_covariance")
    assert (fix["fieldtypes"][at], fix["fieldarraylen"][at]) == ("double", 9)
    assert fix["constvalues"][fix["constnames"].index("COVARIANCE_TYPE_KNOWN")] == "3"
    assert nested[-1]["type"] == fix["fieldtypes"][1] == "sensor_msgs/NavSatStatus"


def test_rosapi_reads_and_writes_parameters(server, web):
    node = server.ros.node
    node.declare_parameter("gain", 0.5)
    gain = f"{node.get_fully_qualified_name()}:gain"
    wait_until(lambda: gain in web.call("/rosapi/get_param_names")["names"], "the parameter")
    web.call("/rosapi/set_param", {"name": gain, "value": "2"})
    assert node.get_parameter("gain").value == 2.0
    assert web.call("/rosapi/get_param", {"name": gain})["value"] == "2.0"
    assert web.call("/rosapi/get_param", [f"{gain}_2", "7"])["value"] == "7"
    assert "was not set" in web.call("/rosapi/set_param", [gain, '"high"'], succeeds=False)


def test_rosapi_finds_and_deletes_parameters(server, web):
    node = server.ros.node
    node.declare_parameter("fixed", 1)
    node.declare_parameter("loose", 1, ParameterDescriptor(dynamic_typing=True))
    fixed, loose = (f"{node.get_fully_qualified_name()}:{key}" for key in ("fixed", "loose"))
    wait_until(lambda: web.call("/rosapi/has_param", {"name": loose})["exists"], "the parameter")
    for _ in range(2):
        assert web.call("/rosapi/delete_param", {"name": loose})["successful"]
    assert not node.has_parameter("loose")
    for absent in (loose, "/nobody:loose", "loose"):
        assert web.call("/rosapi/has_param", [absent]) == {"exists": False}
    assert f"{fixed} was not deleted" in web.call("/rosapi/delete_param", [fixed], succeeds=False)
    assert "/node:parameter" in web.call("/rosapi/delete_param", ["fixed"], succeeds=False)


def test_rosapi_names_the_nodes_of_topics_and_services(server, web, name):
    def ask(service, argument):
        (value,) = web.call(f"/rosapi/{service}", [argument]).values()
        return value

    node = server.ros.node
    theirs = node.get_fully_qualified_name()
    for _ in range(2):
        node.create_publisher(PointStamped, name, qos.STREAM)
    node.create_service(Empty, name, lambda _, response: response)
    assert wait_until(lambda: ask("service_node", name), "the service") == theirs
    assert (ask("publishers", name), ask("subscribers", name)) == ([theirs], [])
    web.send("subscribe", topic=name)
    assert ask("subscribers", name) == ["/rosbridge"]
    for spelling in ("std_srvs/srv/Empty", "std_srvs/Empty", name):
        assert ask("service_providers", spelling) == [theirs]
    assert ask("service_node", "/rosapi/topics") == "/rosbridge"
    assert ask("service_type", "/rosapi/action_servers") == "rosapi_msgs/srv/GetActionServers"
    assert [ask(each, "/absent") for each in ("publishers", "service_providers")] == [[], []]
    assert ask("service_node", "/absent") == ""


def test_rosapi_lists_an_action_whole_and_only_while_it_has_a_server(server, web, name):
    with counting_server(server, name):
        wait_for_action(web, name)
        assert web.call("/rosapi/action_type", {"action": name}) == {"type": COUNT}
        web.send("send_action_goal", action=name, action_type=COUNT)
        assert web.receive()["result"]
        listed = web.call("/rosapi/topics")["topics"] + web.call("/rosapi/services")["services"]
        assert [each for each in listed if name in each] == []
        assert web.call("/rosapi/service_type", [f"{name}/_action/cancel_goal"])["type"]
    wait_until(lambda: not web.call("/rosapi/action_servers")["action_servers"], "the action's end")
    assert web.call("/rosapi/action_type", [name]) == {"type": ""}


def test_rosapi_describes_the_installed_types(web):
    interfaces = web.call("/rosapi/interfaces")["interfaces"]
    assert {"std_msgs/msg/String", "std_srvs/srv/Trigger", COUNT} <= set(interfaces)
    assert [each for each in interfaces if "_" in each.rpartition("/")[2]] == []
    goal, result, feedback = (
        web.call(f"/rosapi/action_{part}_details", {"type": COUNT})["typedefs"]
        for part in ("goal", "result", "feedback")
    )
    assert goal[0]["fieldnames"] == ["up_to", "manner"]
    assert result[0]["fieldtypes"] == ["int32", result[1]["type"]]
    assert feedback[0]["fieldarraylen"] == [-1, 0]
