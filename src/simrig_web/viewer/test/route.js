import assert from "node:assert/strict";
import { test } from "node:test";
import { Vector3 } from "three";
import { posesThrough } from "../src/tools/route";

test("poses drawn round a circle lie on it, and head along it", () => {
  const onCircle = (angle) => new Vector3(3 * Math.cos(angle), 3 * Math.sin(angle), 0);
  const poses = posesThrough(Array.from({ length: 11 }, (_, index) => onCircle(index * 0.15)));
  assert.equal(poses.length, 46);
  for (const { position, orientation } of poses.slice(5, -5)) {
    const heading = 2 * Math.atan2(orientation.z, orientation.w);
    assert.ok(Math.abs(Math.hypot(position.x, position.y) - 3) < 0.005);
    assert.ok(Math.abs(heading - Math.atan2(position.y, position.x) - Math.PI / 2) < 0.01);
  }
});

test("one point is no path", () => {
  assert.deepEqual(posesThrough([new Vector3()]), []);
});
