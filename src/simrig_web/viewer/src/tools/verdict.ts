/** A footprint check, for somebody who has not read the manual. */

import { Color } from "three";
import type { Marker, Verdict } from "../ros/messages";
import { facts, html } from "../ui/dom";

/** By a marker's namespace. */
const MEANINGS = new Map([
  ["obstacles", "obstacles"],
  ["contact", "where it fails"],
]);

export function explain({
  outcome,
  message,
  clearance,
  distance,
  body,
  obstacle,
}: Verdict): HTMLElement[] {
  const rows = facts({
    Clearance: outcome === "free" && clearance >= 0 ? `${clearance.toFixed(3)} m` : undefined,
    After: body && `${distance.toFixed(2)} m`,
    Body: body,
    Obstacle: obstacle,
  });
  const isAllSaid = rows.length > 0 && ["free", "collision"].includes(outcome);
  const text =
    outcome === "jackknife"
      ? `The turn is too tight: ${body} would fold against what tows it. Make the curve wider.`
      : message.replace(`${outcome}: `, "");
  return [...(isAllSaid ? [] : [html("p", {}, text)]), html("dl", {}, ...rows)];
}

/** Return what each colour of a check's outlines stands for. */
export function colourKey(markers: Marker[]): HTMLElement {
  const entries = markers.flatMap(({ ns, color: { r, g, b } }) => {
    const meaning = ns.startsWith("swept/")
      ? `swept by ${ns.slice("swept/".length)}`
      : MEANINGS.get(ns);
    const swatch = html("i", { style: `background: ${new Color(r, g, b).getStyle()}` });
    return meaning ? [html("li", {}, swatch, meaning)] : [];
  });
  return html("ul", { class: "colour-key", "aria-label": "Colours" }, ...entries);
}
