import { CatmullRomCurve3, type Vector3 } from "three";
import type { Pose } from "../ros/messages";

const POSE_SPACING = 0.1;
const MOST_POSES = 2000;

/** Return poses along a smooth curve through points on the ground, each heading along it. */
export function posesThrough(points: Vector3[]): Pose[] {
  if (points.length < 2) return [];
  const curve = new CatmullRomCurve3(points);
  curve.arcLengthDivisions = 20 * points.length;
  const pieces = Math.min(MOST_POSES, Math.ceil(curve.getLength() / POSE_SPACING));
  return Array.from({ length: pieces + 1 }, (_, index) => {
    const { x, y, z } = curve.getPointAt(index / pieces);
    const tangent = curve.getTangentAt(index / pieces);
    const half = Math.atan2(tangent.y, tangent.x) / 2;
    return {
      position: { x, y, z },
      orientation: { x: 0, y: 0, z: Math.sin(half), w: Math.cos(half) },
    };
  });
}
