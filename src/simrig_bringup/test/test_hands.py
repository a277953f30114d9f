"""Which links a headset's controllers move."""

import pytest

from simrig_bringup.kinds.hands import hands_of
from simrig_core.errors import InputError
from simrig_core.transforms import Transform
from simrig_description.model.kinematics import Joint


def limb(parent, *links, y=0.0):
    """Return a chain of hinges, 0.3 m apart. A link that ends in `!` is welded on."""
    joints = []
    for link in links:
        kind, link = "fixed" if link.endswith("!") else "revolute", link.rstrip("!")
        place = Transform((0.3, 0, 0) if joints else (0, y, 0))
        joints.append(Joint(f"{link}_joint", kind, parent, link, place, lower=-0.1, upper=0.8))
        parent = link
    return joints


def hands(joints, passive=(), named=None, is_arm=False):
    found = hands_of("base", joints, passive, named=named, gripper=None, is_arm=is_arm)
    return {hand.pop("side"): hand for hand in found}


def test_two_hands_are_told_apart_by_where_they_are_and_share_no_trunk():
    joints = limb("base", "chest")
    joints += limb("chest", "r_arm", "r_forearm", "rHand", "r_finger", y=-0.2)
    joints += limb("chest", "l_arm", "l_forearm", "lHand", "lHand_camera!", y=0.2)
    found = hands(joints)
    assert (found["left"]["link"], found["right"]["link"]) == ("lHand", "rHand")
    assert found["left"]["reach"] == pytest.approx(0.6)
    assert found["right"]["fingers"] == [{"joint": "r_finger_joint", "open": -0.1, "closed": 0.8}]
    assert not found["left"]["fingers"]


def test_an_arm_with_no_telling_name_has_its_last_link_as_a_right_hand():
    joints = limb("base", *"abcdef", "flange!")
    assert not hands(joints)
    (hand,) = hands(joints, is_arm=True).values()
    assert (hand["link"], hand["can_turn"]) == ("flange", True)


def test_a_wheel_is_no_hand_and_a_user_may_name_any_link_that_moves():
    joints = limb("base", "steering_wheel") + limb("base", "wrist_1", "wrist_2")
    assert hands(joints)["right"]["link"] == "wrist_2"
    found = hands(joints, named=("wrist_1", "steering_wheel"))
    assert (found["left"]["link"], found["right"]["link"]) == ("wrist_1", "steering_wheel")
    with pytest.raises(InputError, match="unknown hand link 'steering_wheel'"):
        hands(joints, ["steering_wheel_joint"], named=("steering_wheel",))
