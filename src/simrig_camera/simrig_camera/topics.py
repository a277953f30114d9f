"""The names of camera topics."""

REAL_CAMERA_TOPIC = "/zed/rgb/image_raw_color"


def info_beside(image_topic: str) -> str:
    """Return the info topic that Gazebo and image_transport both expect for an image topic."""
    folder, slash, _ = image_topic.rpartition("/")
    return f"{folder}{slash}camera_info"


def compressed_beside(image_topic: str) -> str:
    """Return the topic on which image_transport expects an image topic's JPEGs."""
    return f"{image_topic}/compressed"
