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

export function limitsText(joint: Joint): string {
  if (!Number.isFinite(joint.lower)) return "no limits";
  return `${positionText(joint, joint.lower, 0)} to ${positionText(joint, joint.upper, 0)}`;
}
