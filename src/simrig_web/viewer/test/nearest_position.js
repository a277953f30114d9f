import assert from "node:assert/strict";
import { test } from "node:test";
import { Vector2 } from "three";
import { nearestPosition } from "../src/tools/nearest_position";

const ENDLESS = { lower: -Infinity, upper: Infinity };
const ellipse = (width, height) => (angle) =>
  new Vector2(width * Math.cos(angle), height * Math.sin(angle));

test("a dragged point ends under the pointer, however its circle is slanted", () => {
  for (const height of [0.4, 0.1, 0]) {
    const place = ellipse(0.4, height);
    assert.ok(Math.abs(nearestPosition(place, place(1.9), 0.8, ENDLESS) - 1.9) < 1e-3);
  }
});

test("a pointer far outside the circle gives the angle that faces it", () => {
  const angle = nearestPosition(ellipse(0.05, 0.05), new Vector2(1, 1), 0, ENDLESS);
  assert.ok(Math.abs(angle - Math.PI / 4) < 0.01);
});

test("a joint stops at its limit", () => {
  const place = ellipse(0.4, 0.4);
  assert.equal(nearestPosition(place, place(2), 0, { lower: -1, upper: 1 }), 1);
});

test("a point on the axis turns nothing", () => {
  assert.equal(nearestPosition(ellipse(0, 0), new Vector2(1, 1), 0.5, ENDLESS), 0.5);
});
