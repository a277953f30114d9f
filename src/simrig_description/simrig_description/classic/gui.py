"""Classic's `<gui>` camera, as the panels that Harmonic's window needs."""

from simrig_core.xml_reader import Element, add_element
from simrig_description.elements import pose_of, remove, tidy
from simrig_description.report import Report

# Harmonic drops its default panels once a world names one, so the camera's pose needs them all.
_UNSEEN = (
    "GzSceneManager",
    "InteractiveViewControl",
    "CameraTracking",
    "MarkerManager",
    "SelectEntities",
    "EntityContextMenuPlugin",
    "VisualizationCapabilities",
)
_FLOATING = {"state": "floating", "showTitleBar": False}
_TYPES = {str: "string", bool: "bool", int: "double"}


def convert_gui(gui: Element, report: Report) -> None:
    """Convert a world's `<gui>` in place. One that is for Harmonic already stays as it is."""
    for plugin in gui.findall("plugin"):
        if plugin.get("filename", "").endswith(".so"):
            report.warn(plugin, f"Classic window plugin {plugin.get('filename')} is left out")
            remove(plugin)
    camera = gui.find("camera")
    if camera is None:
        return
    remove(camera)
    if camera.find("track_visual") is not None:
        report.warn(camera, "<track_visual> is left out; right-click a model and choose Follow")
    if camera.find("pose") is None or gui.find("plugin") is not None:
        return
    pose = pose_of(camera)
    view = _add_panel(gui, "MinimalScene", {"state": "docked", "showTitleBar": False})
    add_element(view, "engine", "ogre2")
    add_element(view, "scene", "scene")
    add_element(view, "camera_pose", (*tidy(pose.position), *tidy(pose.rpy)))
    for name in _UNSEEN:
        _add_panel(gui, name, {**_FLOATING, "width": 5, "height": 5})
    for name, width, height, side, switches in (
        ("WorldControl", 170, 72, "left", ("play_pause", "step", "use_event")),
        ("WorldStats", 290, 110, "right", ("sim_time", "real_time", "real_time_factor")),
    ):
        panel = _add_panel(gui, name, {**_FLOATING, "width": width, "height": height, "z": 1})
        anchors = add_element(panel[0], "anchors", target="MinimalScene")
        for edge in (side, "bottom"):
            add_element(anchors, "line", own=edge, target=edge)
        for switch in switches:
            add_element(panel, switch, True)
    for name in ("ComponentInspector", "EntityTree"):
        _add_panel(gui, name, {"state": "docked"})


def _add_panel(gui: Element, name: str, properties: dict[str, object]) -> Element:
    panel = add_element(gui, "plugin", filename=name, name=name)
    window = add_element(panel, "gz-gui")
    add_element(window, "title", name)
    for key, value in properties.items():
        add_element(window, "property", value, key=key, type=_TYPES[type(value)])
    return panel
