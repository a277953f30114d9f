"""The rosbridge server and the viewer, which every scenario has."""

import ipaddress
import re

from simrig_bringup.arguments import Argument, Settings
from simrig_bringup.installed import user_path
from simrig_bringup.plan import Plan
from simrig_core.errors import InputError
from simrig_core.yaml_reader import Value
from simrig_web.access import canonical_origin, check_exposure, checked_token, read_token
from simrig_web.port import listen

ARGUMENTS = (
    Argument("rosbridge", "simrig", "server for web and VR clients: simrig, stock or false"),
    Argument("address", "127.0.0.1", "IP address that it listens on; 0.0.0.0 is all"),
    Argument("port", "9090", "its port, and the viewer's"),
    Argument("token", "", "secret that clients must give"),
    Argument("token_file", "", "file that holds the token"),
    Argument("open", "false", "let other machines in with no token"),
    Argument("allow_origin", "", "foreign pages to let in, as http://host:port,file://,..."),
    Argument("allow_topics", "", "topics that clients may use, as /tf,/camera/* (default: all)"),
    Argument("allow_services", "", "services that clients may use (default: all)"),
)


def add_web(plan: Plan) -> None:
    """Add the server that the arguments ask for, and its address to the `ready` line."""
    settings = plan.settings
    choice = settings["rosbridge"].choice(("simrig", "stock", "true", "false"))
    if choice == "false" or settings["role"].text().lower() == "sim":
        return
    address, port = _address(settings["address"]), settings["port"].integer(at_least=1)
    token, is_open = _token(settings), settings["open"].switch()
    check_exposure(address, has_token=bool(token), is_open=is_open)
    origins = [canonical_origin(word) for word in _words(settings["allow_origin"])]
    topics, services = _patterns(settings["allow_topics"]), _patterns(settings["allow_services"])
    # Now, and not after Gazebo has started; and `ready` must not take another's port for ours.
    listen(address, port).close()

    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    place = f"[{reachable}]:{port}" if ":" in reachable else f"{reachable}:{port}"
    if choice == "stock":
        if token or origins:
            raise settings["rosbridge"].error(
                "the stock server checks no token and no origin; leave those arguments out, or "
                "use rosbridge:=simrig"
            )
        _add_stock(plan, address, port, topics, services)
        plan.ready_notes.append(f"rosbridge ws://{place} (stock, so no viewer)")
    else:
        parameters = {
            "address": address,
            "port": port,
            "token_file": plan.write("token", token) if token else "",
            "open": is_open,
            "allow_origin": origins,
            "allow_topics": topics,
            "allow_services": services,
            "follow_clock": settings["use_sim_time"].switch(),
        }
        plan.add_node("simrig_web", "server", parameters, name="rosbridge")
        plan.ready_notes.append(f"viewer http://{place}/" + ("?token=YOUR_TOKEN" if token else ""))
    plan.wait_for("port", place)


def _add_stock(plan: Plan, address: str, port: int, topics: list[str], services: list[str]) -> None:
    lists = {"topics_glob": topics, "services_glob": services}
    globs = {name: f"[{','.join(patterns)}]" for name, patterns in lists.items() if patterns}
    parameters = {"address": address, "port": port, **globs}
    if globs:
        parameters["actions_glob"] = f"[{','.join(stock_actions(topics, services))}]"
    plan.add_node("rosbridge_server", "rosbridge_websocket", parameters, follows_clock=True)
    plan.add_node("rosapi", "rosapi_node", globs, name="rosapi", follows_clock=True)


def stock_actions(topics: list[str], services: list[str]) -> list[str]:
    """Return patterns of actions whose parts are all allowed: the stock server checks no part."""
    wholes = [
        {pattern.removesuffix("/_action/*") for pattern in patterns or ["*"] if pattern[-1] == "*"}
        for patterns in (topics, services)
    ]

    def covers(wide: str, narrow: str) -> bool:
        return wide == narrow or (wide.endswith("*") and narrow.startswith(wide[:-1]))

    found = {
        narrow
        for these, those in (wholes, wholes[::-1])
        for narrow in these
        if any(covers(wide, narrow) for wide in those)
    }
    # It takes an empty list as leave to advertise any action.
    return sorted(found) or ["-"]


def _address(value: Value) -> str:
    try:
        return (
            "127.0.0.1" if value.text() == "localhost" else str(ipaddress.ip_address(value.text()))
        )
    except ValueError:
        problem = f"address must be an IP address, such as 0.0.0.0, not {value.text()!r}"
        raise value.error(problem) from None


def _words(value: Value) -> list[str]:
    """Split `a,b`, or `[a, b]` as the stock server's lists are written."""
    text = str(value.content).strip()
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    return re.findall(r"""[^\s,'"]+""", text)


def _patterns(value: Value) -> list[str]:
    words = _words(value)
    if value.content and not words:
        raise value.error(f"{value.name} names nothing; to allow nothing, give an unused name")
    for word in words:
        if not re.fullmatch(r"[\w/*?]+", word, re.ASCII):
            raise value.error(f"{value.name} takes ROS names with * and ?, not {word!r}")
    return [word if word.startswith(("/", "*")) else f"/{word}" for word in words]


def _token(settings: Settings) -> str:
    token, file = settings["token"], settings["token_file"]
    if file.is_null:
        return checked_token(str(token.content), token.place) if token.content else ""
    if token.content:
        raise InputError("give token:= or token_file:=, not both", token.place)
    return read_token(user_path(file))
