import { History } from "./history";
import type { Bridge } from "./ros/bridge";
import { Frames } from "./ros/frames";
import { Helm } from "./ros/helm";
import { Robot } from "./ros/robot";
import type { Scenario } from "./ros/scenario";
import { Sea } from "./ros/sea";
import type { Joint } from "./ros/urdf";
import { type Link, Markers } from "./scene/markers";
import { Signal, State } from "./signal";

// Each publisher sends frames of its own, so none of these messages may be dropped for another.
const ALL_OF_TF = { queue_length: 100 };

/** The page's copy of the running simulation, which the views show and the tools work on. */
export class Simulation {
  readonly frames = new Frames();
  readonly markers = new Markers(this.frames);
  readonly robots: Robot[];
  /** The one that the sliders, the keys and the first-person view belong to. */
  readonly chosenRobot: State<Robot | undefined>;
  readonly isPaused = new State(false);
  readonly sea: Sea | undefined;
  readonly helm: Helm;
  readonly history = new History();
  /** Gives a robot that its user begins to pose. */
  readonly posing = new Signal<Robot>();

  constructor(
    readonly bridge: Bridge,
    readonly scenario: Scenario,
  ) {
    this.robots = scenario.robots.map((offer) => new Robot(offer, bridge, this.frames));
    this.chosenRobot = new State(this.robots[0]);
    this.helm = new Helm(bridge, this.robots, this.chosenRobot);
    this.sea = scenario.sea && new Sea(scenario.sea, bridge);
    const own = scenario.robots.flatMap(({ tf_topics = [], frame_prefix }) =>
      tf_topics.map((topic) => [topic, frame_prefix] as const),
    );
    for (const [topic, prefix] of [["/tf", ""], ["/tf_static", ""], ...own] as const) {
      bridge.subscribe(
        topic,
        "tf2_msgs/msg/TFMessage",
        ({ transforms }) => {
          this.frames.update(transforms, prefix, topic.endsWith("_static"));
          if (topic === "/tf" && transforms[0]) this.sea?.notePoses(transforms[0].header.stamp);
        },
        ALL_OF_TF,
      );
    }
    bridge.subscribe("/scene", "visualization_msgs/msg/MarkerArray", ({ markers }) => {
      this.markers.update(markers);
    });
    bridge.subscribe("/sim/paused", "std_msgs/msg/Bool", ({ data }) => {
      this.isPaused.value = data;
    });
  }

  /** Whether the scene has come, with its meshes, and TF has placed every robot in it. */
  get isComplete(): boolean {
    const isPlaced = (robot: Robot) =>
      this.frames.isPlaced(robot.rootFrame) && this.markers.isPlaced(robot.name);
    return this.markers.isComplete && this.robots.every(isPlaced);
  }

  robotNamed(model: string | undefined): Robot | undefined {
    return this.robots.find(({ name }) => name === model);
  }

  isWater({ model, name }: Link): boolean {
    return Boolean(this.sea?.offer.links.some((link) => link[0] === model && link[1] === name));
  }

  /** Call this before a user's gesture moves these joints, or the whole robot. */
  beginPosing(robot: Robot, joints: Joint[], hasPlace = false): void {
    this.history.remember(() => robot.snapshot(joints, hasPlace));
    this.posing.emit(robot);
  }
}
