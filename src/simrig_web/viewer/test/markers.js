import assert from "node:assert/strict";
import { test } from "node:test";
import { Raycaster, Vector3 } from "three";
import { Frames } from "../src/ros/frames";
import { Markers } from "../src/scene/markers";

test("a link can be picked before it is first drawn", () => {
  const markers = new Markers(new Frames());
  const pose = { position: { x: 5, y: 0, z: 1 }, orientation: { x: 0, y: 0, z: 0, w: 1 } };
  const look = { type: 1, scale: { x: 1, y: 1, z: 1 }, color: { r: 1, g: 1, b: 1, a: 1 } };
  const names = { header: { frame_id: "world" }, ns: "crate", id: 1, text: "lid" };
  markers.update([{ ...names, ...look, action: 0, pose }]);
  const hit = markers.pick(new Raycaster(new Vector3(5.1, 0.2, 9), new Vector3(0, 0, -1)));
  assert.deepEqual([hit.model, hit.name, hit.point.z], ["crate", "lid", 1.5]);
});
