import assert from "node:assert/strict";
import { test } from "node:test";
import { toRgba } from "../src/views/pixels";

const image = (encoding, step, data) => ({ width: 1, height: 2, encoding, step, data });

test("the padding at the end of a row is skipped", () => {
  const rgba = toRgba(image("bgr8", 4, [1, 2, 3, 99, 4, 5, 6, 99]));
  assert.deepEqual([...rgba], [3, 2, 1, 255, 6, 5, 4, 255]);
});

test("too few bytes, and an unknown encoding, are explained", () => {
  assert.throws(() => toRgba(image("rgb8", 3, [1, 2, 3])), /3 bytes .* not 1 × 2 pixels/);
  assert.throws(() => toRgba(image("32FC1", 4, [])), /32FC1; valid: rgb8, bgr8/);
});
