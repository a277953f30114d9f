import { svg } from "./dom";

const circle = (x: number, y: number, radius: number) =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0` +
  `a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;

/** Strokes on a square of 24. */
export const PATHS = {
  orbit: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  camera: "M3 7h12v10H3zM15 11l6-3.5v9L15 13",
  webcam: `${circle(12, 10, 7)}${circle(12, 10, 2.5)}M12 17v4M8 21h8`,
  eye: `M2 12q10-13 20 0q-10 13-20 0z${circle(12, 12, 2.8)}`,
  inspect: `${circle(10.5, 10.5, 6.5)}M15.5 15.5L21 21M10.5 8v5M8 10.5h5`,
  joint: `${circle(7, 17, 3)}M10 17h11M8.4 14.3L14 4M19.5 13a13 13 0 0 0-3-5.2`,
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  push: "M2 12h11M9 8l4 4-4 4M16.5 4H21v16h-4.5z",
  drive: `${circle(12, 12, 9)}${circle(12, 12, 2)}M3.2 10.5L10 12M20.8 10.5L14 12M12 14v7`,
  path: `${circle(5, 19, 2)}${circle(19, 5, 2)}M7 19h8.5a3.5 3.5 0 0 0 0-7h-7a3.5 3.5 0 0 1 0-7H17`,
  goal: `M12 21q-7-7-7-11a7 7 0 0 1 14 0q0 4-7 11z${circle(12, 10, 2.5)}`,
  pause: "M8.5 5v14M15.5 5v14",
  play: "M7 4.5v15L19 12z",
  stop: "M6 6h12v12H6z",
  reset: "M4.5 13a7.7 7.7 0 1 0 2-6.2L4 9.5M4 4.5v5h5",
  dance: `M9 18V6l11-2v12${circle(6.5, 18, 2.5)}${circle(17.5, 16, 2.5)}`,
  hold: "M5.5 11h13v9h-13zM8.5 11V7.5a3.5 3.5 0 0 1 7 0V11",
  release: "M5.5 11h13v9h-13zM8.5 11V7.5a3.5 3.5 0 0 1 6.7-1.4",
  recentre: `M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5${circle(12, 12, 2.2)}`,
  sliders: `M4 8h8M17 8h3M4 16h3M12 16h8${circle(14.5, 8, 2.5)}${circle(9.5, 16, 2.5)}`,
  arrow: "M12 19V5M6 11l6-6 6 6",
  turn: "M18 20v-6a5 5 0 0 0-5-5H5M9.5 4.5L5 9l4.5 4.5",
  rise: "M6 12l6-6 6 6M6 18l6-6 6 6",
  reach: `${circle(5, 19, 2)}${circle(9, 9, 1.6)}M5.7 17l2.7-6.4M10.6 8.6L16 7${circle(19, 6, 3)}`,
  objects: `M3 12h9v9H3z${circle(17.5, 16.5, 4)}M12 3l4 6.5H8z`,
  undo: "M8.5 4.5L4 9l4.5 4.5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  redo: "M15.5 4.5L20 9l-4.5 4.5M20 9H10a5.5 5.5 0 0 0 0 11h3",
  timeline: "M2 12h3M11 12h2M19 12h3M8 9l3 3-3 3-3-3zM16 9l3 3-3 3-3-3z",
  key: "M12 5l7 7-7 7-7-7z",
  record: circle(12, 12, 6.5),
  download: "M12 4v11M7 10.5l5 5 5-5M5 20h14",
  headset: `M3 7h18v10h-6l-3-3-3 3H3z${circle(7.5, 11.5, 1.2)}${circle(16.5, 11.5, 1.2)}`,
};

export type IconName = keyof typeof PATHS;

export function drawIcon(name: IconName): SVGSVGElement {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: PATHS[name] }));
}
