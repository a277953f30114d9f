import type { ReplayOffer } from "../ros/scenario";
import type { Simulation } from "../simulation";
import { button, html, isShortcut, setText } from "./dom";
import { drawIcon } from "./icons";
import { notifyOf } from "./notices";
import { clockText } from "./units";

const NUMBER = "std_msgs/msg/Float64";
const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 5, 10];

/** How long the slider stays where it was put, while the jump is on its way. */
const ECHO_MS = 700;

/** Return the bar that plays a recording, jumps in it, and sets its speed. */
export function replayBar({ bridge, isPaused }: Simulation, offer: ReplayOffer): HTMLElement {
  const flip = () => bridge.command("/sim/pause", !isPaused.value).catch(notifyOf);
  const play = button({ class: "square" }, flip);
  isPaused.watch((isSo) => {
    play.replaceChildren(drawIcon(isSo ? "play" : "pause"));
    play.ariaLabel = play.title = isSo ? "Play" : "Pause";
  });
  addEventListener("keydown", (event) => {
    const isOnControl =
      event.target instanceof Element &&
      event.target.matches("button, select, summary, [type=checkbox]");
    if (event.key === " " && !event.repeat && isShortcut(event) && !isOnControl) void flip();
  });

  const slider = html("input", {
    type: "range",
    max: offer.seconds,
    step: "any",
    value: 0,
    "aria-label": "Time",
  });
  const readout = html("output", { "aria-live": "off" });
  const say = (time: number) =>
    setText(readout, `${clockText(time, true)} / ${clockText(offer.seconds, true)}`);
  const seek = bridge.publisher(offer.seek_topic, NUMBER);
  let [position, handOver] = [0, 0];
  const follow = () => {
    handOver = 0;
    say((slider.valueAsNumber = position));
  };
  slider.addEventListener("input", () => {
    seek({ data: slider.valueAsNumber });
    say(slider.valueAsNumber);
    clearTimeout(handOver);
    handOver = setTimeout(follow, ECHO_MS);
  });
  bridge.subscribe(offer.position_topic, NUMBER, ({ data }) => {
    position = data;
    if (!handOver) follow();
  });
  follow();

  const speeds = html("select", { "aria-label": "Speed" });
  const setSpeed = bridge.publisher(offer.set_speed_topic, NUMBER);
  speeds.addEventListener("change", () => {
    speeds.blur();
    setSpeed({ data: Number(speeds.value) });
  });
  bridge.subscribe(offer.speed_topic, NUMBER, ({ data }) => {
    const choices = [...new Set([...SPEEDS, data])].sort((a, b) => a - b);
    speeds.replaceChildren(
      ...choices.map((value) => html("option", { value, selected: value === data }, `${value}×`)),
    );
  });
  const attributes = { class: "timeline replay card", "aria-label": "Replay" };
  return html("section", attributes, play, slider, readout, speeds);
}
