import { seconds } from "../ros/messages";
import type { Robot } from "../ros/robot";
import { State } from "../signal";
import type { Simulation } from "../simulation";
import { notify, notifyOf } from "../ui/notices";
import { type Dance, lengthOf, movesRoot, NO_DANCE, type Pose, poseAt, withPoses } from "./dance";
import { danceText, parseDance } from "./dance_file";
import { poseJoints, poseOf, poseRoot, rounded, type Stance, stanceOf } from "./stance";

const CLOCK = { throttle_rate: 20, queue_length: 1 };

/** Poses of one recording. With many more, the file could pass its limit. */
const MOST_POSES = 3000;

/** One robot's dance in the making. The browser keeps it from one visit to the next. */
export class Editor {
  readonly dance = new State(NO_DANCE);
  /** The playhead, in the file's seconds. */
  readonly time = new State(0);
  readonly mode = new State<"idle" | "playing" | "recording">("idle");
  private stance: Stance | null = null;
  private take: [number, Pose][] = [];
  private takeBegan = 0;
  private stopClock?: () => void;

  constructor(
    private readonly simulation: Simulation,
    readonly robot: Robot,
  ) {
    let isLoaded = false;
    robot.description.watch(({ root }) => {
      if (!root || isLoaded) return;
      this.load();
      this.dance.watch(() => isLoaded && this.save());
      isLoaded = true;
    });
    robot.jointsMoved.listen((now) => this.mode.value === "recording" && this.sample(now));
    this.mode.watch((mode) => (robot.isRehearsing.value = mode === "playing"));
    simulation.posing.listen((posed) => posed === robot && robot.isRehearsing.value && this.stop());
    robot.isDancing.watch((isSo) => isSo && robot.isRehearsing.value && this.stop());
    simulation.bridge.connection.watch(() => this.stop());
    simulation.chosenRobot.watch(() => this.stop());
    addEventListener("pagehide", () => this.stop());
  }

  get text(): string {
    return danceText(this.dance.value, this.joints);
  }

  /** Make the dance and the playhead, as they are now, a step of the undo. */
  remember(): void {
    this.simulation.history.remember(() => {
      const [{ value: dance }, { value: time }, stance] = [this.dance, this.time, this.stance];
      return () => {
        this.stop();
        this.stance = stance;
        this.dance.value = dance;
        this.time.value = time;
      };
    });
  }

  edit(change: (dance: Dance) => Dance): void {
    this.stop();
    this.remember();
    this.dance.value = change(this.dance.value);
  }

  /** Key the present pose. After a last key the playhead goes on a second, ready for the next. */
  key(): void {
    this.edit((dance) =>
      this.withPoses(dance, [[this.time.value, poseOf(this.robot, this.stand())]]),
    );
    if (this.time.value === lengthOf(this.dance.value))
      this.time.value = rounded(this.time.value + 1, 1000);
  }

  /** Replace the dance by that in a file, or by none. Throws if the robot cannot do it. */
  open(file?: { name: string; text: string }): void {
    const dance = file ? parseDance(file.text, file.name, this.joints) : NO_DANCE;
    if (movesRoot(dance) && !this.robot.offer.position_topic) {
      throw new Error(
        `${file?.name}: the robot is fixed to the world, so its root cannot have a track`,
      );
    }
    this.edit((old) => {
      const stance = stanceOf(this.robot);
      if (this.stance && movesRoot(old)) {
        poseRoot(this.robot, new Map(), this.stance);
        stance.position = this.stance.position;
      }
      this.stance = file ? stance : null;
      return dance;
    });
    this.time.value = 0;
  }

  /** Call this before a user's gesture scrubs. */
  beginScrubbing(): void {
    this.stop();
    if (!this.dance.value.tracks.size) return;
    this.endRunsDance();
    this.simulation.history.remember(() =>
      this.robot.snapshot(this.robot.posableJoints, movesRoot(this.dance.value)),
    );
  }

  /** Move the playhead, and pose the robot. Past the last key, a pose that is not keyed yet stays. */
  scrub(time: number): void {
    const isPastEnd = Math.min(time, this.time.value) > lengthOf(this.dance.value);
    this.time.value = time;
    if (!isPastEnd) this.showPose();
  }

  /** Play from the playhead, in simulated time. */
  play(): void {
    this.beginScrubbing();
    const { speed, loop, tracks } = this.dance.value;
    if (!tracks.size) return;
    const length = lengthOf(this.dance.value);
    if (this.time.value >= length) this.time.value = 0;
    this.begin("playing");
    let last: number | undefined;
    const tick = (now: number) => {
      const isReset = now < (last ?? now);
      const time = isReset ? 0 : this.time.value + speed * (now - (last ?? now));
      if (now === last) return;
      last = now;
      this.time.value = loop && length ? time % length : Math.min(time, length);
      this.showPose();
      if (!loop && time >= length) this.stop();
    };
    const type = "rosgraph_msgs/msg/Clock";
    this.stopClock = this.simulation.bridge.subscribe(
      "/clock",
      type,
      ({ clock }) => tick(seconds(clock)),
      CLOCK,
    );
  }

  /** Record whatever moves the robot, from the playhead on. */
  record(): void {
    this.stop();
    this.remember();
    this.begin("recording");
  }

  stop(): void {
    if (this.mode.value === "idle") return;
    this.stopClock?.();
    this.stopClock = undefined;
    this.mode.value = "idle";
    this.time.value = rounded(this.time.value, 1000);
    if (!this.take.length) return;
    const { smooth, tracks } = this.dance.value;
    if (smooth && tracks.size)
      notify("Smooth is now off: it would rest at each of a recording's many keys");
    this.dance.value = { ...this.withPoses(this.dance.value, this.take.splice(0)), smooth: false };
  }

  private get joints() {
    return this.robot.description.value.joints.filter(({ isFree }) => isFree);
  }

  private get storageKey(): string {
    return `simrig dance ${JSON.stringify([this.simulation.scenario.name, this.robot.name])}`;
  }

  private begin(mode: "playing" | "recording"): void {
    this.mode.value = mode;
    if (this.simulation.isPaused.value) notify("The run is paused, so the playhead waits");
  }

  private stand(): Stance {
    if (!this.stance || !(this.dance.value.tracks.size || this.take.length))
      this.stance = stanceOf(this.robot);
    return this.stance;
  }

  private withPoses(dance: Dance, poses: [number, Pose][]): Dance {
    return withPoses(dance, poses, new Map(this.stance?.joints));
  }

  private endRunsDance(): void {
    const { isDancing, offer } = this.robot;
    if (isDancing.value && offer.dance)
      this.simulation.bridge.command(offer.dance.stop_service).catch(notifyOf);
  }

  private showPose(): void {
    const pose = poseAt(this.dance.value, this.time.value);
    poseJoints(this.robot, pose);
    if (this.stance && movesRoot(this.dance.value)) poseRoot(this.robot, pose, this.stance);
  }

  private sample(now: number): void {
    if (!this.take.length) this.takeBegan = now;
    const [first = this.time.value] = this.take[0] ?? [];
    const time = rounded(first + this.dance.value.speed * (now - this.takeBegan), 1000);
    if (time < this.time.value - 0.001 || this.take.length === MOST_POSES) {
      notify(
        `The recording has ended: ${this.take.length === MOST_POSES ? "it is full" : "the run was reset"}`,
      );
      return this.stop();
    }
    const pose = poseOf(this.robot, this.stand());
    if (this.take.at(-1)?.[0] === time) this.take.pop();
    this.take.push([time, pose]);
    this.time.value = time;
  }

  private save(): void {
    try {
      if (!this.dance.value.tracks.size) return localStorage.removeItem(this.storageKey);
      localStorage.setItem(
        this.storageKey,
        JSON.stringify({ text: this.text, stance: this.stance }),
      );
    } catch {
      notify("The browser will not keep the dance: download it before you leave");
    }
  }

  private load(): void {
    try {
      const { text, stance } = JSON.parse(localStorage.getItem(this.storageKey) ?? "{}");
      if (!text) return;
      this.dance.value = parseDance(text, "the unsaved dance", this.joints);
      this.stance = stance;
    } catch (error) {
      // A browser that forbids storage has nothing to load, and `save` says so.
      if (!(error instanceof DOMException)) notifyOf(error as Error);
    }
  }
}
