import assert from "node:assert/strict";
import { test } from "node:test";
import { Quaternion, Vector3 } from "three";
import { aimNeck } from "../src/xr/neck";

const AHEAD = new Vector3(1, 0, 0);
const [YAW, PITCH] = [0.8, 0.5];
const WANTED = new Vector3(
  Math.cos(PITCH) * Math.cos(YAW),
  Math.cos(PITCH) * Math.sin(YAW),
  Math.sin(PITCH),
);

function aimed(axes, limit = 2) {
  const chain = axes.map((axis) => ({
    joint: { rotation: new Quaternion(), axis: new Vector3(...axis), lower: -limit, upper: limit },
    position: 0,
    turns: true,
  }));
  aimNeck(chain, AHEAD, WANTED);
  return chain.map(({ position }) => Number(position.toFixed(4)));
}

test("a pan and a tilt take the gaze's two angles, whichever way their axes point", () => {
  assert.deepEqual(
    aimed([
      [0, 0, 1],
      [0, 1, 0],
    ]),
    [YAW, -PITCH],
  );
  assert.deepEqual(
    aimed([
      [0, 0, -1],
      [0, -1, 0],
    ]),
    [-YAW, PITCH],
  );
});

test("a tilt below the pan takes other angles", () => {
  const expected = [-Math.atan2(WANTED.z, WANTED.x), Math.asin(WANTED.y)];
  assert.deepEqual(
    aimed([
      [0, 1, 0],
      [0, 0, 1],
    ]),
    expected.map((angle) => Number(angle.toFixed(4))),
  );
});

test("a neck stops at its limits", () => {
  assert.deepEqual(
    aimed(
      [
        [0, 0, 1],
        [0, 1, 0],
      ],
      0.3,
    ),
    [0.3, -0.3],
  );
});
