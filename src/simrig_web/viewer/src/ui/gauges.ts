import { seconds } from "../ros/messages";
import type { Signal } from "../signal";
import type { Simulation } from "../simulation";
import { html, setText } from "./dom";
import { Speedometer } from "./speedometer";
import { clockText } from "./units";

const REFRESH_MS = 500;
const CLOCK = { throttle_rate: 200, queue_length: 1 };

const now = () => performance.now() / 1000;

/** Return the readouts of simulated time, real-time factor, and pictures drawn a second. */
export function gauges(simulation: Simulation, pictures: Signal[]): HTMLElement {
  const [timeSpeed, frameSpeed] = [new Speedometer(), new Speedometer()];
  let [time, frames] = [0, 0];
  simulation.bridge.subscribe(
    "/clock",
    "rosgraph_msgs/msg/Clock",
    ({ clock }) => {
      time = seconds(clock);
      timeSpeed.note(now(), time);
    },
    CLOCK,
  );
  for (const drawn of pictures) drawn.listen(() => frames++);

  const readings: Record<string, () => string> = {
    "Simulated time": () => clockText(time),
    "Real-time factor": () =>
      simulation.isPaused.value ? "paused" : (timeSpeed.rate(now())?.toFixed(2) ?? "–"),
    "Frame rate": () => {
      frameSpeed.note(now(), frames);
      const rate = frameSpeed.rate(now());
      return rate ? `${rate.toFixed(rate < 10 ? 1 : 0)} fps` : "still";
    },
  };
  const list = html("div", { class: "gauges card" });
  for (const [label, read] of Object.entries(readings)) {
    const output = html("output", { "aria-live": "off" }, "–");
    list.append(html("label", {}, html("small", {}, label), output));
    setInterval(() => setText(output, read()), REFRESH_MS);
  }
  return list;
}
