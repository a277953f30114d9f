import assert from "node:assert/strict";
import { test } from "node:test";
import { cloudPoints, scanPoints } from "../src/senses/points";

test("a scan's misses are left out", () => {
  const limits = { angle_min: 0, angle_increment: Math.PI / 2, range_min: 0.1, range_max: 5 };
  const points = scanPoints({ ...limits, ranges: [2, 3, Infinity, NaN, -Infinity] });
  assert.deepEqual(points.map(Math.round), [2, 0, 0, 0, 3, 0]);
});

test("a cloud is read by its fields, from wherever its bytes lie", () => {
  const bytes = new Uint8Array(new Float32Array([9, 3, 2, 1, 9, Infinity, 0, 0]).buffer);
  const data = new Uint8Array([0, ...bytes]).subarray(1);
  const fields = ["intensity", "z", "y", "x"].map((name, index) => ({ name, offset: 4 * index }));
  assert.deepEqual(cloudPoints({ fields, point_step: 16, data }), [1, 2, 3]);
});
