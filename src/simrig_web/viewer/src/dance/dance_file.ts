/** Dance files, as `simrig_dance` reads them. */

import { Document, isNode, LineCounter, parseDocument, visit } from "yaml";
import type { Joint } from "../ros/urdf";
import { type Channel, type Dance, type Keyframe, ROOT } from "./dance";

export const MOST_BYTES = 2 * 2 ** 20;

const VERSION = 2;
const KEYS = ["version", "units", "interpolation", "loop", "speed", "tracks", "root"];
const AXES = ROOT.map(({ description }) => description!);
const [YES, NO] = [
  ["true", "yes", "on", "1"],
  ["false", "no", "off", "0"],
];
const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const DEGREE = Math.PI / 180;

/** Models give their limits rounded: 1.57 must still allow 90 degrees. */
const ROUNDING = 1e-3;

type Path = (string | number)[];

/** Return the file of a dance. It has the first version that can hold it. */
export function danceText({ tracks, smooth, loop, speed }: Dance, joints: Joint[]): string {
  const danced = joints.filter(({ name }) => tracks.has(name));
  const inDegrees = danced.every(({ type }) => type !== "prismatic");
  const short = (number: number) => Number(number.toPrecision(12));
  const written = (channel: Channel, unit: number) =>
    tracks.get(channel)!.map(([time, position]) => [time, short(position / unit) + 0]);
  const axes = ROOT.filter((axis) =>
    tracks.get(axis)?.some(([, metres]) => metres || !danced.length),
  );
  const document = new Document({
    version: axes.length ? 2 : 1,
    units: inDegrees ? "degrees" : "radians",
    interpolation: smooth ? "smooth" : "linear",
    loop,
    speed,
    tracks: new Map(danced.map(({ name }) => [name, written(name, inDegrees ? DEGREE : 1)])),
    root: axes.length
      ? new Map(axes.map((axis) => [axis.description, written(axis, 1)]))
      : undefined,
  });
  visit(document, { Seq: (_, list) => void (list.flow = true) });
  return document.toString({ flowCollectionPadding: false, lineWidth: 0 });
}

/** Return the dance in a file. Throws, with the line, unless a robot with these joints can do it. */
export function parseDance(text: string, fileName: string, joints: Joint[]): Dance {
  const file = new DanceFile(text, fileName);
  const version = file.has("version") ? file.number(["version"]) : VERSION;
  if (![1, VERSION].includes(version)) {
    throw file.fault(
      ["version"],
      `this simrig reads dances up to version ${VERSION}, not ${version}`,
    );
  }
  file.keys([], KEYS, "key");
  for (const key of ["units", "tracks"]) {
    if (!file.has(key)) throw file.fault([], `a dance needs the key ${key}`);
  }
  if (version === 1 && file.has("root"))
    throw file.fault(["root"], "a root track needs version: 2");
  const inDegrees = file.choice("units", ["degrees", "radians"]) === "degrees";
  const tracks = new Map<Channel, Keyframe[]>();
  for (const name of file.keys(
    ["tracks"],
    joints.map((joint) => joint.name),
    "joint",
  )) {
    const { type, lower, upper } = joints.find((joint) => joint.name === name)!;
    if (inDegrees && type === "prismatic") {
      throw file.fault(["tracks", name], `${name} slides, so the dance needs units: radians`);
    }
    const limits = [Math.max(lower - ROUNDING, -1e6), Math.min(upper + ROUNDING, 1e6)] as const;
    tracks.set(name, file.track(["tracks", name], inDegrees ? DEGREE : 1, limits));
  }
  for (const axis of file.keys(["root"], AXES, "axis")) {
    tracks.set(ROOT[AXES.indexOf(axis)]!, file.track(["root", axis], 1, [-1000, 1000]));
  }
  if (!tracks.size) throw file.fault(["tracks"], "tracks must name at least one joint");
  const speed = file.has("speed") ? file.number(["speed"]) : 1;
  if (speed < 0.001 || speed > 1000)
    throw file.fault(["speed"], "speed must be from 0.001 to 1000");
  return {
    tracks,
    smooth:
      file.has("interpolation") && file.choice("interpolation", ["linear", "smooth"]) === "smooth",
    loop: !file.has("loop") || YES.includes(file.choice("loop", [...YES, ...NO])),
    speed,
  };
}

/** A YAML document whose scalars are all text, and whose faults name their lines. */
class DanceFile {
  private readonly lines = new LineCounter();
  private readonly document: Document;
  private readonly content: unknown;

  constructor(
    text: string,
    private readonly name: string,
  ) {
    this.document = parseDocument(text.replace(/\r\n?/g, "\n"), {
      schema: "failsafe",
      lineCounter: this.lines,
      prettyErrors: false,
    });
    const [problem] = [...this.document.errors, ...this.document.warnings];
    if (problem)
      throw new Error(`${name}:${this.lines.linePos(problem.pos[0]).line}: ${problem.message}`);
    try {
      this.content = this.document.toJS({ mapAsMap: true });
    } catch (error) {
      throw this.fault([], (error as Error).message);
    }
    if (!(this.content instanceof Map))
      throw this.fault([], "it is not a dance, which has units and tracks");
  }

  fault(path: Path, problem: string): Error {
    const node = this.document.getIn(path, true);
    const line = isNode(node) && node.range ? `:${this.lines.linePos(node.range[0]).line}` : "";
    return new Error(`${this.name}${line}: ${problem}`);
  }

  has(key: string): boolean {
    return this.at([key]) !== undefined;
  }

  keys(path: Path, valid: string[], kind: string): string[] {
    const mapping = this.at(path) || new Map();
    if (!(mapping instanceof Map))
      throw this.fault(path, `${path} must be a mapping of keys to values`);
    for (const key of mapping.keys()) {
      if (!valid.includes(key))
        throw this.fault([...path, key], `unknown ${kind} ${key}; valid: ${valid.join(", ")}`);
    }
    return [...mapping.keys()];
  }

  choice(key: string, valid: string[]): string {
    const word = this.at([key]);
    if (typeof word === "string" && valid.includes(word.toLowerCase())) return word.toLowerCase();
    throw this.fault([key], `${key} must be one of ${valid.join(", ")}`);
  }

  number(path: Path): number {
    const text = this.at(path);
    if (typeof text === "string" && DECIMAL.test(text) && Number.isFinite(Number(text)))
      return Number(text);
    throw this.fault(
      path,
      `${path[1] ?? path[0]} takes finite numbers, not ${JSON.stringify(text)}`,
    );
  }

  track(path: Path, unit: number, [lower, upper]: readonly [number, number]): Keyframe[] {
    const [list, name] = [this.at(path), path[1]];
    if (!Array.isArray(list) || !list.length) {
      throw this.fault(path, `${name} needs a list of keyframes, such as [[0, 0]]`);
    }
    let last = -Infinity;
    return list.map((pair, index) => {
      const fault = (problem: string) => this.fault([...path, index], problem);
      if (!Array.isArray(pair) || pair.length !== 2)
        throw fault(`each keyframe of ${name} must be [seconds, position]`);
      const [time, position] = [this.number([...path, index, 0]), this.number([...path, index, 1])];
      if (time < 0 || time <= last)
        throw fault(`the times of ${name} must rise from 0, but one is ${time}`);
      if (position * unit < lower || position * unit > upper) {
        throw fault(`${name} is at ${position} at ${time} s, which is past its limits`);
      }
      last = time;
      return [time, position * unit];
    });
  }

  private at(path: Path): unknown {
    const step = (parent: unknown, key: string | number) =>
      parent instanceof Map
        ? parent.get(key)
        : Array.isArray(parent)
          ? parent[Number(key)]
          : undefined;
    return path.reduce(step, this.content);
  }
}
