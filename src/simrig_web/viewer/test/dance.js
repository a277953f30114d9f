import assert from "node:assert/strict";
import { test } from "node:test";
import { keyTimes, NO_DANCE, poseAt, ROOT, withKeyMoved, withPoses } from "../src/dance/dance";
import { danceText, parseDance } from "../src/dance/dance_file";

const hinge = (name) => ({ name, type: "revolute", lower: -2, upper: 2 });
const JOINTS = [
  hinge("knee"),
  hinge("a: #b"),
  hinge("true"),
  { ...hinge("lift"), type: "prismatic" },
];
const parse = (text) => parseDance(text, "d.yaml", JOINTS);
const pose = (entries) => new Map(Object.entries(entries));

test("a file comes back whole, whatever its joints are called", () => {
  const tracks = '{"a: #b": [[0, 1e-7], [0.0004, 2]], true: [[1, -1]], lift: [[0, 0.25]]}';
  const dance = parse(
    `units: radians\nloop: no\nspeed: .5\ntracks: ${tracks}\nroot: {z: [[2, -0.1]]}`,
  );
  assert.deepEqual([dance.loop, dance.speed, dance.tracks.get(ROOT[2])], [false, 0.5, [[2, -0.1]]]);
  assert.deepEqual(parse(danceText(dance, JOINTS)), dance);
});

for (const [text, problem] of [
  ["", /d.yaml: it is not a dance/],
  ["tracks: {knee: [[0, 0]]}", /needs the key units/],
  ["version: 3\nmoves: []", /d.yaml:1: .*up to version 2, not 3/],
  ["version: 1\nunits: radians\ntracks: {}\nroot: {z: [[0, 1]]}", /d.yaml:4: .*needs version: 2/],
  ["units: degrees\ntracks:\n  lift: [[0, 0]]", /d.yaml:3: lift slides/],
  ["units: degrees\ntracks:\n  knee: [[0, 200]]", /past its limits/],
  [
    "units: degrees\ntracks:\n  knee: [[1, 0],\n    [1, 0]]",
    /d.yaml:4: the times of knee must rise/,
  ],
  ["units: degrees\ntracks: {knee: [[0, 0x10]]}", /finite numbers, not "0x10"/],
  ["units: degrees\ntracks: {knee: [[0,5, 1]]}", /must be \[seconds, position\]/],
  ["units: degrees\nunits: radians", /d.yaml:2: .*unique/],
  ["units: degrees\nlop: true", /d.yaml:2: unknown key lop/],
]) {
  test(`a bad file is refused: ${problem.source}`, () => assert.throws(() => parse(text), problem));
}

test("a joint that joins a dance stays as it was at the keys on either side", () => {
  const dance = parse("units: radians\ntracks: {knee: [[0, 0], [1, 1], [3, 0]]}");
  const keyed = withPoses(dance, [[2, pose({ lift: 0.5 })]], pose({ lift: 0.1 }));
  assert.deepEqual(
    [0, 1, 2, 3].map((time) => poseAt(keyed, time).get("lift")),
    [0.1, 0.1, 0.5, 0.1],
  );
});

test("a key may pass another, but not land on it", () => {
  const dance = parse("units: radians\ntracks: {knee: [[0, 0], [1, 1]]}");
  assert.deepEqual(withKeyMoved(dance, 0, 2).tracks.get("knee"), [
    [1, 1],
    [2, 0],
  ]);
  assert.equal(withKeyMoved(dance, 0, 1), dance);
});

test("a recording keeps few keys, and stays within a milliradian of the performance", () => {
  const performed = (time) => 0.2 * Math.sin(Math.min(time, 3));
  const times = Array.from({ length: 600 }, (_, index) => index / 100);
  const poses = times.map((time) => [time, pose({ knee: performed(time) })]);
  const dance = withPoses({ ...NO_DANCE, smooth: false }, poses, new Map());
  assert.ok(keyTimes(dance).length < 30);
  assert.ok(
    times.every((time) => Math.abs(poseAt(dance, time).get("knee") - performed(time)) <= 1e-3),
  );
});
