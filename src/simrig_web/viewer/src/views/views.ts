import type { Stage } from "../scene/stage";
import type { Simulation } from "../simulation";
import { Feed } from "./feed";
import { FirstPerson } from "./first_person";
import { eyeOf, headTurner, onLook } from "./head";
import type { MissingView, View } from "./view";

export function simulationView(simulation: Simulation): View | MissingView {
  const [label, icon] = ["Simulation", "camera"] as const;
  const { cameras } = simulation.scenario;
  const [first, ...others] = cameras;
  if (!first) return { label, icon, whyMissing: "This scenario has no camera" };
  const canLook = simulation.robots.some(({ offer }) => offer.look_joints);
  const hint = canLook ? "Drag to turn the head" : "";
  const feed = new Feed(label, icon, hint, simulation.bridge, [first, ...others]);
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
  if (!topic) return { label, icon, whyMissing: "This scenario has no real camera" };
  const source = { name: label, image_topic: topic, compressed_topic: `${topic}/compressed` };
  return new Feed(label, icon, "", bridge, [source]);
}

export function firstPersonView(
  simulation: Simulation,
  stage: Stage,
  element: HTMLElement,
): View | MissingView {
  if (simulation.robots.length) return new FirstPerson(simulation, stage, element);
  return { label: "BeRoboy", icon: "eye", whyMissing: "This scenario has no robot" };
}
