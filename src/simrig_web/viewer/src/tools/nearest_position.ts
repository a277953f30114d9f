import { MathUtils, type Vector2 } from "three";

const ROUNDS = 24;
const NUDGE = 1e-4;
/** Keeps a point that hardly moves on the screen, as one near the axis does, from spinning. */
const DAMPING = 1e-3;

/**
 * Return the joint position, near `start` and within limits, that puts a point nearest a target.
 *
 * `place` says where the point is on the screen at each position. Working on the screen, and not
 * in the joint's plane, keeps a drag steady when that plane is seen edge on.
 */
export function nearestPosition(
  place: (position: number) => Vector2,
  target: Vector2,
  start: number,
  { lower, upper }: { lower: number; upper: number },
): number {
  let position = start;
  let longestStep = 0.2;
  for (let round = 0; round < ROUNDS; round++) {
    const miss = target.clone().sub(place(position));
    const slope = place(position + NUDGE).sub(place(position)).divideScalar(NUDGE);
    const step = miss.dot(slope) / (slope.lengthSq() + DAMPING);
    const tried = position + MathUtils.clamp(step, -longestStep, longestStep);
    const next = MathUtils.clamp(tried, lower, upper);
    if (place(next).distanceTo(target) < miss.length()) position = next;
    else longestStep /= 2;
  }
  return position;
}
