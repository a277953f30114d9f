import { type Object3D, Quaternion, Vector3 } from "three";
import { isWithin } from "../ros/frames";
import { type Robot, withinLimits } from "../ros/robot";
import type { Joint } from "../ros/urdf";
import type { Simulation } from "../simulation";
import type { Look } from "./look";

/** Of the robot's height. From any lower, its own top would fill the view. */
const PERCH_SHARE = 0.12;

/** A three.js camera, and a headset, look along their -z, with y up. */
export const BODY_FROM_CAMERA = new Quaternion(0.5, -0.5, -0.5, 0.5);

/** Return a robot's look joints, the one nearer to its root first. */
export function neckOf(robot: Robot): Joint[] {
  const { yaw, pitch } = robot.offer.look_joints ?? {};
  const depth = ({ child }: Joint) => robot.jointsAbove(child).length;
  return [yaw, pitch]
    .flatMap((name) => robot.joint(name) ?? [])
    .sort((a, b) => depth(a) - depth(b));
}

/** Return the frame that the look joints turn, or with none, the root's. */
export function headOf(robot: Robot): Object3D {
  const joint = neckOf(robot).at(-1);
  return joint ? robot.frameOf(joint.child) : robot.rootFrame;
}

/** Return the optical frame (x right, y down, z forward) of a robot's camera, if it has one. */
export function eyeOf({ scenario, frames }: Simulation, robot: Robot): Object3D | undefined {
  const eyes = scenario.cameras.map(({ frame }) => frames.get(frame));
  return [headOf(robot), robot.rootFrame]
    .map((part) => eyes.find((eye) => isWithin(eye, part)))
    .find(Boolean);
}

/** Return a viewpoint just above a robot, in the frame of its head. Null until the robot is drawn. */
export function perchOf({ markers }: Simulation, robot: Robot): Vector3 | null {
  const { min, max } = markers.boundsOf(robot.name);
  if (min.z > max.z) return null;
  const top = headOf(robot).getWorldPosition(new Vector3());
  return headOf(robot).worldToLocal(top.setZ(max.z + 0.05 + PERCH_SHARE * (max.z - min.z)));
}

/** Return what turns a robot's head on from where it is now, or null if it has no look joints. */
export function headTurner(robot: Robot, eye: Object3D | undefined): Look | null {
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
