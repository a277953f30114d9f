import { MathUtils } from "three";
import type { SeaState } from "../ros/messages";
import type { Sea } from "../ros/sea";
import { html } from "./dom";

const TOWARDS = "° towards";

/** One part of the weather. Its numbers are shown, and typed, with headings in degrees. */
interface Part {
  label: string;
  name: "wind" | "gusts" | "current" | "waves" | "swell";
  units: string[];
  shown(state: SeaState): number[];
  asked(typed: number[], state: SeaState): number[];
}

function flow(label: string, name: "wind" | "current"): Part {
  return {
    label,
    name,
    units: ["m/s", TOWARDS],
    shown: ({ [name]: { x, y } }) => [Math.hypot(x, y), MathUtils.radToDeg(Math.atan2(y, x))],
    asked: ([speed = 0, degrees = 0], state) => {
      const heading = MathUtils.degToRad(degrees);
      return [speed * Math.cos(heading), speed * Math.sin(heading), state[name].z];
    },
  };
}

function train(label: string, name: "waves" | "swell"): Part {
  return {
    label,
    name,
    units: ["m", "s", TOWARDS],
    shown: ({ [name]: [height, period, heading] }) => [height, period, MathUtils.radToDeg(heading)],
    // A height alone gets the period of a fully developed sea.
    asked: ([height = 0, period = 0, degrees = 0]) => [
      height,
      period || Math.max(0.5, 5 * Math.sqrt(Math.abs(height))),
      MathUtils.degToRad(degrees),
    ],
  };
}

const PARTS: Part[] = [
  flow("Wind", "wind"),
  { label: "Gusts", name: "gusts", units: ["m/s"], shown: (s) => [s.gusts], asked: (n) => n },
  flow("Current", "current"),
  train("Waves", "waves"),
  train("Swell", "swell"),
];

/** Return the fields that show and change the weather. */
export function weatherForm(sea: Sea): HTMLElement {
  const problem = html("p", { role: "status" });
  const rows = PARTS.map((part) => row(part, sea, problem));
  const note = html("small", {}, "0° is along x, and 90° along y");
  return html("details", { class: "weather" }, html("summary", {}, "Weather"), ...rows, note, problem);
}

function row(part: Part, sea: Sea, problem: HTMLElement): HTMLElement {
  const inputs = part.units.map((unit) =>
    html("input", { type: "number", step: "any", "aria-label": `${part.label}, ${unit}` }),
  );
  const fields = inputs.map((input, n) => html("label", {}, input, html("small", {}, part.units[n]!)));
  const element = html("div", {}, html("span", {}, part.label), ...fields);
  let last = "";
  let beingTyped: EventTarget | null = null;
  const show = (state: SeaState | undefined, isForced = false) => {
    const numbers = state ? part.shown(state).map((number) => Number(number.toFixed(2))) : [];
    // News of another part must not wipe out what is being typed here.
    if (String(numbers) === last && !isForced) return;
    last = String(numbers);
    numbers.forEach((number, n) => {
      // Nor must the answer to the field before it.
      if (inputs[n] !== beingTyped) inputs[n]!.valueAsNumber = number;
    });
  };
  sea.state.watch(show);
  element.addEventListener("input", (event) => (beingTyped = event.target));
  element.addEventListener("focusout", () => (beingTyped = null));
  element.addEventListener("change", () => {
    beingTyped = null;
    if (!sea.state.value) return;
    const typed = inputs.map((input) => input.valueAsNumber || 0);
    sea.change({ [part.name]: part.asked(typed, sea.state.value) }).then(
      () => problem.replaceChildren(),
      (error: Error) => {
        problem.replaceChildren(error.message);
        show(sea.state.value, true);
      },
    );
  });
  return element;
}
