import { type Object3D, Quaternion, Vector3 } from "three";
import { isWithin } from "../ros/frames";
import { type Robot, withinLimits } from "../ros/robot";
import type { Joint } from "../ros/urdf";
import type { Simulation } from "../simulation";
import { type Drag, onDrag } from "../ui/drag";

const RADIANS_A_PIXEL = 0.004;

/** Return the optical frame (x right, y down, z forward) of a robot's camera, if it has one. */
export function eyeOf({ scenario, frames }: Simulation, robot: Robot): Object3D | undefined {
  const eyes = scenario.cameras.map(({ frame }) => frames.get(frame));
  const neck = robot.joint(robot.offer.look_joints?.pitch ?? robot.offer.look_joints?.yaw);
  const head = neck ? robot.frameOf(neck.child) : robot.rootFrame;
  return [head, robot.rootFrame]
    .map((part) => eyes.find((eye) => isWithin(eye, part)))
    .find(Boolean);
}

/** Call `look` with how far each move of a drag turns the gaze, in radians left and up. */
export function onLook(
  element: HTMLElement,
  start: () => ((left: number, up: number) => void) | null,
): void {
  onDrag(element, (down): Drag | null => {
    const look = start();
    let last = down;
    const move = (event: PointerEvent) => {
      const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
      look?.(-dx * RADIANS_A_PIXEL, -dy * RADIANS_A_PIXEL);
      last = event;
    };
    return look && { move };
  });
}

/** Return what turns a robot's head on from where it is now, or null if it has no look joints. */
export function headTurner(
  robot: Robot,
  eye: Object3D | undefined,
): ((left: number, up: number) => void) | null {
  const yaw = robot.joint(robot.offer.look_joints?.yaw);
  const pitch = robot.joint(robot.offer.look_joints?.pitch);
  if (!robot.offer.joint_command_topic || !(yaw || pitch)) return null;

  // A joint's axis may point either way, so compare it with the head's own up and right.
  const body = robot.rootFrame.getWorldQuaternion(new Quaternion());
  const upwards = new Vector3(0, 0, 1).applyQuaternion(body);
  const rightwards = eye
    ? new Vector3(1, 0, 0).applyQuaternion(eye.getWorldQuaternion(new Quaternion()))
    : new Vector3(0, -1, 0).applyQuaternion(body);
  if (!eye && yaw) rightwards.applyAxisAngle(robot.axisInWorld(yaw), robot.positionOf(yaw));

  const targets = new Map<Joint, number>();
  const turner = (joint: Joint | undefined, about: Vector3) => {
    if (!joint) return () => {};
    const sign = robot.axisInWorld(joint).dot(about) < 0 ? -1 : 1;
    return (angle: number) => {
      const from = targets.get(joint) ?? robot.positionOf(joint);
      targets.set(joint, withinLimits(joint, from + sign * angle));
    };
  };
  const [turnLeft, turnUp] = [turner(yaw, upwards), turner(pitch, rightwards)];
  return (left, up) => {
    turnLeft(left);
    turnUp(up);
    robot.command(targets);
  };
}
