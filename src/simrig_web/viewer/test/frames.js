import assert from "node:assert/strict";
import { test } from "node:test";
import { Vector3 } from "three";
import { Frames } from "../src/ros/frames";

function edge(parent, child, x, yaw = 0) {
  const rotation = { x: 0, y: 0, z: Math.sin(yaw / 2), w: Math.cos(yaw / 2) };
  const transform = { translation: { x, y: 0, z: 0 }, rotation };
  const header = { frame_id: parent, stamp: { sec: 0, nanosec: 0 } };
  return { header, child_frame_id: child, transform };
}

test("a frame is placed once its chain reaches the world, in whatever order", () => {
  const frames = new Frames();
  frames.update([edge("base", "/hand", 2)]);
  assert.equal(frames.isPlaced(frames.get("hand")), false);
  frames.update([edge("world", "base", 1, Math.PI / 2)]);
  assert.equal(frames.isPlaced(frames.get("hand")), true);
  const hand = frames.get("hand").getWorldPosition(new Vector3());
  assert.ok(hand.distanceTo(new Vector3(1, 2, 0)) < 1e-12);
});

test("a repeat, a loop and a missing number move nothing", () => {
  const frames = new Frames();
  let moves = 0;
  frames.moved.listen(() => moves++);
  frames.update([edge("world", "a", 1, 0.3), edge("a", "b", 1)]);
  frames.update([edge("world", "a", 1, 0.3), edge("b", "a", 5), edge("x", "world", 5)]);
  frames.update([edge("a", "b", null)]);
  assert.equal(moves, 1);
});
