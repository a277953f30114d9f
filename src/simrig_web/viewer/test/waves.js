import assert from "node:assert/strict";
import { test } from "node:test";
import { LINES, liftGrid } from "../src/scene/waves";

const SWELL = {
  header: { stamp: { sec: 10, nanosec: 0 } },
  amplitude: [0.4],
  earlier_amplitude: [0],
  fade: 2,
  wave_number_x: [0.3],
  wave_number_y: [-0.4],
  frequency: [2.2],
  phase: [1],
};

test("a growing swell has half its height halfway, and ends with the water", () => {
  const [points, normals] = [0, 1].map(() => new Float32Array(3 * LINES ** 2));
  liftGrid(SWELL, 11, { x: 50, y: 7 }, { centre: [0, 0], size: [200, 400] }, points, normals);
  const at = 3 * ((LINES ** 2 - 1) / 2 + 5);
  const [x, y, z] = points.slice(at);
  const angle = 0.3 * x - 0.4 * y - 2.2 * 11 + 1;
  assert.ok(Math.hypot(x - 50, y - 7) < 3);
  assert.ok(Math.abs(z - 0.2 * Math.cos(angle)) < 1e-5);
  assert.ok(Math.abs(normals[at] - 0.06 * Math.sin(angle)) < 1e-5);
  assert.deepEqual([...points.slice(-3, -1)], [100, 200]);
});
