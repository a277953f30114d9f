import { Euler, Quaternion, Vector3 } from "three";

/** Positions are in radians, or in metres for a prismatic joint. */
export interface Joint {
  name: string;
  type: string;
  parent: string;
  child: string;
  /** The child link's in the parent link, at position zero. */
  rotation: Quaternion;
  /** A unit vector in the child link's frame. */
  axis: Vector3;
  /** Infinite for a continuous joint. */
  lower: number;
  upper: number;
  /** Whether it has a position of its own: it is not fixed, and mimics no other. */
  isFree: boolean;
  /** Its position is `multiplier` times that of `joint`, plus `offset`. */
  mimic?: { joint: string; multiplier: number; offset: number };
}

export interface Description {
  root: string;
  joints: Joint[];
  /** Kilograms, by link. */
  masses: Map<string, number>;
}

const MOVING_TYPES = ["revolute", "continuous", "prismatic"];

export function parseUrdf(text: string): Description {
  const robot = new DOMParser().parseFromString(text, "application/xml").documentElement;
  const masses = new Map<string, number>();
  for (const link of robot.querySelectorAll(":scope > link")) {
    masses.set(link.getAttribute("name") ?? "", Number(read(link, "mass", "value") ?? 0));
  }
  const joints = [...robot.querySelectorAll(":scope > joint")].map(parseJoint);
  let root = [...masses.keys()].find((link) => !joints.some(({ child }) => child === link)) ?? "";
  if (root === "world") root = joints.find(({ parent }) => parent === root)?.child ?? root;
  return { root, joints, masses };
}

function parseJoint(element: Element): Joint {
  const type = element.getAttribute("type") ?? "fixed";
  const numbers = (text: string) => text.trim().split(/\s+/).map(Number);
  const axis = numbers(read(element, "axis", "xyz") ?? "1 0 0");
  const [roll, pitch, yaw] = numbers(read(element, "origin", "rpy") ?? "0 0 0");
  const leader = read(element, "mimic", "joint");
  const multiplier = Number(read(element, "mimic", "multiplier") ?? 1);
  const offset = Number(read(element, "mimic", "offset") ?? 0);
  const isEndless = type === "continuous";
  return {
    name: element.getAttribute("name") ?? "",
    type,
    parent: read(element, "parent", "link") ?? "",
    child: read(element, "child", "link") ?? "",
    rotation: new Quaternion().setFromEuler(new Euler(roll, pitch, yaw, "ZYX")),
    axis: new Vector3().fromArray(axis).normalize(),
    lower: isEndless ? -Infinity : Number(read(element, "limit", "lower") ?? 0),
    upper: isEndless ? Infinity : Number(read(element, "limit", "upper") ?? 0),
    isFree: MOVING_TYPES.includes(type) && !leader,
    mimic: leader ? { joint: leader, multiplier, offset } : undefined,
  };
}

function read(element: Element, tag: string, attribute: string): string | null | undefined {
  return element.querySelector(tag)?.getAttribute(attribute);
}
