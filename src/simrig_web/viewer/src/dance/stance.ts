import { MathUtils, Quaternion, Vector3 } from "three";
import { type Robot, withinLimits } from "../ros/robot";
import { type Channel, type Pose, ROOT } from "./dance";

/** How a robot stood when its dance was begun, as plain data. The root's track counts from there. */
export interface Stance {
  position: number[];
  rotation: number[];
  joints: [name: string, position: number][];
}

export function stanceOf(robot: Robot): Stance {
  const { position, rotation } = robot;
  return { position: position.toArray(), rotation: rotation.toArray(), joints: jointsOf(robot) };
}

/** Return the robot's present pose. A root that is left to gravity is no part of it. */
export function poseOf(robot: Robot, stance: Stance): Pose {
  const shift = robot.position.sub(new Vector3().fromArray(stance.position));
  shift.applyQuaternion(new Quaternion().fromArray(stance.rotation).invert());
  const root = ROOT.map((axis, index) => [axis, rounded(shift.getComponent(index), 1000)] as const);
  return new Map<Channel, number>([...jointsOf(robot), ...(robot.isHeld.value ? root : [])]);
}

export function poseJoints(robot: Robot, pose: Pose): void {
  const joints = robot.posableJoints.filter(({ name }) => pose.has(name));
  robot.command(joints.map((joint) => [joint, pose.get(joint.name)!]));
}

export function poseRoot(robot: Robot, pose: Pose, { position, rotation }: Stance): void {
  const shift = new Vector3().fromArray(ROOT.map((axis) => pose.get(axis) ?? 0));
  shift.applyQuaternion(new Quaternion().fromArray(rotation));
  if (robot.isHeld.value) robot.place(shift.add(new Vector3().fromArray(position)));
}

/** Rounded, so that the file is one that people can read. */
function jointsOf(robot: Robot): [string, number][] {
  return robot.posableJoints.map((joint) => {
    const steps = joint.type === "prismatic" ? 1e4 : 100 * MathUtils.RAD2DEG;
    return [joint.name, rounded(withinLimits(joint, robot.positionOf(joint)), steps)];
  });
}

export function rounded(value: number, stepsAUnit: number): number {
  return Math.round(value * stepsAUnit) / stepsAUnit + 0;
}
