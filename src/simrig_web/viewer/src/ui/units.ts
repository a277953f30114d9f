import type { Vector3Like } from "three";
import type { Joint } from "../ros/urdf";

/** Return a number with this many decimals, and never a minus sign before a zero. */
export function fixed(value: number, decimals: number): string {
  return value.toFixed(decimals).replace(/^-(?=[0.]*$)/, "");
}

/** How people read a joint's position: the unit's sign, and how many make a radian or a metre. */
export function unitOf(joint: Joint): { sign: string; factor: number } {
  if (joint.type === "prismatic") return { sign: " mm", factor: 1000 };
  return { sign: "°", factor: 180 / Math.PI };
}

export function positionText(joint: Joint, position: number, decimals = 1): string {
  const { sign, factor } = unitOf(joint);
  return fixed(position * factor, decimals) + sign;
}

export function positionInWorld({ x, y, z }: Vector3Like): string {
  return `${[x, y, z].map((metres) => fixed(metres, 3)).join("  ")} m`;
}

export function limitsText(joint: Joint): string {
  if (!Number.isFinite(joint.lower)) return "no limits";
  return `${positionText(joint, joint.lower, 0)} to ${positionText(joint, joint.upper, 0)}`;
}

/** Return seconds as 2:05, or with tenths as 2:05.3. */
export function clockText(time: number, hasTenths = false): string {
  const tenths = Math.floor(10 * time + 1e-6);
  const whole = `${Math.floor(tenths / 600)}:${String(Math.floor(tenths / 10) % 60).padStart(2, "0")}`;
  return hasTenths ? `${whole}.${tenths % 10}` : whole;
}
