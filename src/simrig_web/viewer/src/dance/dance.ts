/** A dance as a value that is never changed, and the edits that make one from another. */

/** A joint's name, or one of `ROOT`. */
export type Channel = string | symbol;

/** The root's x, y and z: metres from where the robot stands, along its own axes. */
export const ROOT = [Symbol("x"), Symbol("y"), Symbol("z")] as const;

/** Seconds, and radians or metres. */
export type Keyframe = readonly [time: number, position: number];
export type Pose = ReadonlyMap<Channel, number>;

export interface Dance {
  /** None is empty, and the times of each rise. */
  readonly tracks: ReadonlyMap<Channel, readonly Keyframe[]>;
  readonly smooth: boolean;
  readonly loop: boolean;
  readonly speed: number;
}

export const NO_DANCE: Dance = { tracks: new Map(), smooth: true, loop: true, speed: 1 };

/** Radians or metres by which a recording's track may miss what was performed. */
const RECORDING_TOLERANCE = 0.001;

/** Return the times at which any track has a keyframe, rising. Each is one key. */
export function keyTimes({ tracks }: Dance): number[] {
  const times = new Set([...tracks.values()].flatMap((track) => track.map(([time]) => time)));
  return [...times].sort((a, b) => a - b);
}

export function lengthOf({ tracks }: Dance): number {
  return Math.max(0, ...[...tracks.values()].map((track) => track.at(-1)![0]));
}

export function movesRoot({ tracks }: Dance): boolean {
  return ROOT.some((axis) => tracks.get(axis)?.some(([, metres]) => metres));
}

export function poseAt({ tracks, smooth }: Dance, time: number): Pose {
  const at = (track: readonly Keyframe[]) => {
    const next = track.findIndex(([then]) => then > time);
    if (next <= 0) return track.at(next)![1];
    const [[start, from], [end, to]] = [track[next - 1]!, track[next]!];
    const share = (time - start) / (end - start);
    return from + (to - from) * (smooth ? share * share * (3 - 2 * share) : share);
  };
  return new Map([...tracks].map(([channel, track]) => [channel, at(track)]));
}

/**
 * Return the dance with these poses, whose times rise, in the place of what it had over their span.
 *
 * What had no track stays as in `rest` at the keys on either side, so that they do not change.
 */
export function withPoses(dance: Dance, poses: [time: number, pose: Pose][], rest: Pose): Dance {
  const [start, end] = [poses[0]![0], poses.at(-1)![0]];
  const times = keyTimes(dance);
  const sides = [times.findLast((time) => time < start), times.find((time) => time > end)];
  const tracks = new Map(dance.tracks);
  for (const channel of poses[0]![1].keys()) {
    const added = thinned(poses.map(([time, pose]) => [time, pose.get(channel) ?? 0]));
    const still = sides.flatMap((time): Keyframe[] =>
      time === undefined ? [] : [[time, rest.get(channel) ?? 0]],
    );
    const kept = (tracks.get(channel) ?? still).filter(([time]) => time < start || time > end);
    tracks.set(channel, [...kept, ...added].sort(byTime));
  }
  return { ...dance, tracks };
}

export function withoutKey(dance: Dance, time: number): Dance {
  return withEachTrack(dance, (track) => track.filter(([then]) => then !== time));
}

/** Return it with a key at another time, or as it is if a key is there already. */
export function withKeyMoved(dance: Dance, from: number, to: number): Dance {
  if (keyTimes(dance).includes(to)) return dance;
  return withEachTrack(dance, (track) =>
    track.map(([time, position]): Keyframe => [time === from ? to : time, position]).sort(byTime),
  );
}

function withEachTrack(dance: Dance, edit: (track: readonly Keyframe[]) => Keyframe[]): Dance {
  const edited = [...dance.tracks].map(([channel, track]) => [channel, edit(track)] as const);
  return { ...dance, tracks: new Map(edited.filter(([, track]) => track.length)) };
}

function byTime([a]: Keyframe, [b]: Keyframe): number {
  return a - b;
}

/** Return those keyframes that straight lines need, by Douglas and Peucker's method. */
function thinned(track: Keyframe[]): Keyframe[] {
  if (track.length < 3) return track;
  const [[start, from], [end, to]] = [track[0]!, track.at(-1)!];
  const misses = track.map(([time, at]) =>
    Math.abs(from + ((to - from) * (time - start)) / (end - start) - at),
  );
  const worst = misses.indexOf(Math.max(...misses));
  if (misses[worst]! <= RECORDING_TOLERANCE) return [track[0]!, track.at(-1)!];
  return [...thinned(track.slice(0, worst + 1)), ...thinned(track.slice(worst)).slice(1)];
}
