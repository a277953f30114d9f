/** The sea's surface as a grid of heights: the same sum of waves that floats the hulls. */

import { type SeaState, seconds } from "../ros/messages";

const EVEN_CELLS = 48;
const GROWING_CELLS = 32;
/** Of the grid's lines along each axis. */
export const LINES = 2 * (EVEN_CELLS + GROWING_CELLS) + 1;

/** Metres by which a straight cell may miss the curved surface, where the cells are even. */
const TOLERANCE = 0.008;
const REACH = 600;

export interface Bounds {
  centre: readonly [number, number];
  size: readonly [number, number];
}

/** Return the side of the even cells, in metres. */
export function cellSize(sea: SeaState): number {
  let squares = 0;
  for (let n = 0; n < sea.phase.length; n++) {
    const amplitude = Math.max(sea.amplitude[n]!, sea.earlier_amplitude[n]!);
    squares += (amplitude * (sea.wave_number_x[n]! ** 2 + sea.wave_number_y[n]! ** 2)) ** 2 / 2;
  }
  // A cell's diagonal d misses by curvature d² / 8, and curvature seldom passes four deviations.
  return Math.min(0.5, Math.sqrt(TOLERANCE / Math.sqrt(squares)));
}

/** Return the places of one axis's lines: even round the focus, and ever wider beyond. */
function linesRound(focus: number, cell: number, centre: number, size: number): number[] {
  const growth = Math.log(REACH / cell / 4) / GROWING_CELLS;
  return Array.from({ length: LINES }, (_, line) => {
    const index = line - (LINES - 1) / 2;
    const beyond = Math.max(0, Math.abs(index) - EVEN_CELLS);
    const offset = cell * (Math.abs(index) - beyond + Math.expm1(growth * beyond) / growth);
    const place = cell * Math.round(focus / cell) + Math.sign(index) * offset;
    return Math.max(centre - size / 2, Math.min(centre + size / 2, place));
  });
}

/** Return a wave's cosine and sine at each line, faded where the lines are too far apart for it. */
function along(lines: number[], waveNumber: number, phase: number): [number[], number[]] {
  const share = lines.map((place, n) => {
    const gap = Math.max(place - (lines[n - 1] ?? place), (lines[n + 1] ?? place) - place);
    return Math.max(0, Math.min(1, 3 - Math.abs(waveNumber) * gap));
  });
  const angles = lines.map((place) => waveNumber * place + phase);
  return [
    angles.map((angle, n) => share[n]! * Math.cos(angle)),
    angles.map((angle, n) => share[n]! * Math.sin(angle)),
  ];
}

function amplitudeAt(sea: SeaState, time: number, n: number): number {
  const done = Math.max(0, Math.min(1, (time - seconds(sea.header.stamp)) / sea.fade));
  return (1 - done) * sea.earlier_amplitude[n]! + done * sea.amplitude[n]!;
}

/** Return the surface's z at one place. */
export function heightAt(sea: SeaState, time: number, x: number, y: number): number {
  return sea.phase.reduce((height, phase, n) => {
    const angle =
      sea.wave_number_x[n]! * x + sea.wave_number_y[n]! * y + phase - sea.frequency[n]! * time;
    return height + amplitudeAt(sea, time, n) * Math.cos(angle);
  }, 0);
}

/** Fill in x, y and z of each point and of its normal, row by row from the south. */
export function liftGrid(
  sea: SeaState,
  time: number,
  focus: { x: number; y: number },
  { centre, size }: Bounds,
  points: Float32Array,
  normals: Float32Array,
): void {
  const cell = cellSize(sea);
  const xs = linesRound(focus.x, cell, centre[0], size[0]);
  const ys = linesRound(focus.y, cell, centre[1], size[1]);
  for (let row = 0, at = 0; row < LINES; row++) {
    for (let column = 0; column < LINES; column++, at += 3) {
      points[at] = xs[column]!;
      points[at + 1] = ys[row]!;
      points[at + 2] = normals[at] = normals[at + 1] = 0;
      normals[at + 2] = 1;
    }
  }
  for (let n = 0; n < sea.phase.length; n++) {
    const amplitude = amplitudeAt(sea, time, n);
    const [kx, ky] = [sea.wave_number_x[n]!, sea.wave_number_y[n]!];
    // A wave is a product of its parts along x and y, so that each line needs one sine.
    const [cosX, sinX] = along(xs, kx, sea.phase[n]! - sea.frequency[n]! * time);
    const [cosY, sinY] = along(ys, ky, 0);
    for (let row = 0; row < LINES; row++) {
      const [c, s] = [amplitude * cosY[row]!, amplitude * sinY[row]!];
      if (!c && !s) continue;
      for (let column = 0, at = 3 * row * LINES; column < LINES; column++, at += 3) {
        const sine = sinX[column]! * c + cosX[column]! * s;
        points[at + 2]! += cosX[column]! * c - sinX[column]! * s;
        normals[at]! += kx * sine;
        normals[at + 1]! += ky * sine;
      }
    }
  }
}
