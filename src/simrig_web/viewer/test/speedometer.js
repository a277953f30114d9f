import assert from "node:assert/strict";
import { test } from "node:test";
import { Speedometer } from "../src/ui/speedometer";

test("the rate is the recent one, and unknown after a silence or a reset", () => {
  const speed = new Speedometer();
  for (let second = 0; second <= 10; second++) speed.note(second, Math.max(0, second - 5) / 2);
  assert.equal(speed.rate(10), 0.5);
  assert.equal(speed.rate(20), null);
  speed.note(11, 0);
  assert.equal(speed.rate(11), null);
});
