import type { Stage } from "../scene/stage";
import type { Simulation } from "../simulation";
import { Feed } from "./feed";
import { FirstPerson, firstPersonLabel } from "./first_person";
import { eyeOf, headTurner } from "./head";
import { LOOK_KEYS_HINT, onLook } from "./look";
import type { MissingView, View } from "./view";

export function simulationView(simulation: Simulation): View | MissingView {
  const { cameras, replay } = simulation.scenario;
  const [label, icon] = [replay ? "Camera" : "Simulation", "camera"] as const;
  const [first, ...others] = cameras;
  if (!first) return { label, icon, whyMissing: "This scenario has no camera" };
  const canLook = simulation.robots.some(({ offer }) => offer.look_joints);
  const hints = canLook ? { hint: "Drag to turn the head", keysHint: LOOK_KEYS_HINT } : {};
  const feed: Feed = new Feed(
    { label, icon, ...hints },
    simulation.bridge,
    [first, ...others],
    () => {
      const [chosen, carrier] = [simulation.chosenRobot.value?.name, cameras[feed.chosen]?.robot];
      if (simulation.isPaused.value && !replay)
        return "Paused: the camera takes no new picture until the run goes on";
      const hasOwn = cameras.some(({ robot }) => robot === chosen);
      return chosen && !hasOwn ? `${chosen} has no camera: this is that of ${carrier}` : "";
    },
  );
  simulation.chosenRobot.watch((chosen) => {
    const index = cameras.findIndex(({ robot }) => robot === chosen?.name);
    if (index >= 0) feed.choose(index);
  });
  onLook(feed.element, () => {
    const robot = simulation.robotNamed(cameras[feed.chosen]?.robot);
    return robot ? headTurner(robot, eyeOf(simulation, robot)) : null;
  });
  return feed;
}

export function realCameraView({ scenario, bridge }: Simulation): View | MissingView {
  const [label, icon] = ["Real camera", "webcam"] as const;
  const topic = scenario.real_camera_topic;
  const advice = "Start the run with real_camera:=/dev/video0, or with a video file";
  if (!topic) return { label, icon, whyMissing: `There is no real camera. ${advice}` };
  const source = { name: label, image_topic: topic, compressed_topic: `${topic}/compressed` };
  return new Feed(
    { label, icon, advice: `${advice}, or have a camera's driver publish there.` },
    bridge,
    [source],
  );
}

export function firstPersonView(
  simulation: Simulation,
  stage: Stage,
  element: HTMLElement,
): View | MissingView {
  if (simulation.robots.length) return new FirstPerson(simulation, stage, element);
  return {
    label: firstPersonLabel(simulation),
    icon: "eye",
    whyMissing: "This scenario has no robot",
  };
}
