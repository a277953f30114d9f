/** Controllers and tracked hands, read as one kind of thing. */

import { MathUtils, Ray, Vector2, Vector3 } from "three";
import { isTracked, type Room, type RoomPose, roomPose } from "./room";

/** Of the gamepad mapping `xr-standard`. */
const [TRIGGER, GRIP, LOWER_BUTTON, UPPER_BUTTON] = [0, 1, 4, 5];

const DEAD_ZONE = 0.15;

/** Metres between the tips of thumb and forefinger, for a trigger at rest and one fully pulled. */
const [OPEN_PINCH, CLOSED_PINCH] = [0.06, 0.02];

/** The ring finger's tip is this many times as far from the wrist as its knuckle: to grip, and to let go. */
const [CURLED, UNCURLED] = [1.2, 1.5];

export interface Hand {
  side: XRHandedness;
  /** In the room. */
  pose: RoomPose;
  /** In the world. */
  ray: Ray;
  /** From 0 to 1. */
  trigger: number;
  isClutching: boolean;
  /** Right and forward, from -1 to 1. */
  stick: Vector2;
  isOnMenuButton: boolean;
  isOnViewButton: boolean;
}

/** Return null while it is not tracked: a place that the headset only guesses must move no robot. */
export function readHand(
  source: XRInputSource,
  frame: XRFrame,
  space: XRReferenceSpace,
  room: Room,
  before?: Hand,
): Hand | null {
  const aim = frame.getPose(source.targetRaySpace, space);
  const grip = source.gripSpace ? frame.getPose(source.gripSpace, space) : aim;
  if (!aim || !isTracked(source, grip)) return null;
  const { position, rotation } = roomPose(aim.transform);
  const ray = new Ray(position, new Vector3(0, 0, -1).applyQuaternion(rotation)).applyMatrix4(
    room.matrixWorld,
  );
  const common = { side: source.handedness, pose: roomPose(grip.transform), ray };
  if (!source.hand) return { ...common, ...readGamepad(source.gamepad) };

  const gap = (from: XRHandJoint, to: XRHandJoint) => {
    const [a, b] = [from, to].map((name) => {
      const joint = source.hand!.get(name);
      return joint && frame.getJointPose?.(joint, space)?.transform.position;
    });
    return a && b ? new Vector3().subVectors(a, b).length() : NaN;
  };
  const pinch = gap("thumb-tip", "index-finger-tip");
  const curl = gap("wrist", "ring-finger-tip") / gap("wrist", "ring-finger-phalanx-proximal");
  if (Number.isNaN(pinch + curl)) return null;
  return {
    ...common,
    ...readGamepad(undefined),
    trigger: MathUtils.clamp(MathUtils.inverseLerp(OPEN_PINCH, CLOSED_PINCH, pinch), 0, 1),
    isClutching: curl < (before?.isClutching ? UNCURLED : CURLED),
  };
}

function readGamepad(gamepad: Gamepad | undefined): Omit<Hand, "side" | "pose" | "ray"> {
  const value = (button: number) => gamepad?.buttons[button]?.value ?? 0;
  // A touchpad has the first two axes, and a stick the next.
  const [x = 0, y = 0] = gamepad?.axes.slice(-2) ?? [];
  const live = (axis: number) =>
    (Math.sign(axis) * Math.max(0, Math.abs(axis) - DEAD_ZONE)) / (1 - DEAD_ZONE);
  return {
    trigger: value(TRIGGER),
    isClutching: value(GRIP) > 0.5,
    stick: new Vector2(live(x), live(-y)),
    isOnMenuButton: value(LOWER_BUTTON) > 0.5,
    isOnViewButton: value(UPPER_BUTTON) > 0.5,
  };
}
