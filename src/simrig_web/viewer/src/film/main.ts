/** The page that `simrig video` drives: it is given messages, and answers each batch with a picture. */

import { Vector3 } from "three";
import type { Scenario } from "../ros/scenario";
import { Stage } from "../scene/stage";
import { showWater } from "../scene/water";
import { Simulation } from "../simulation";
import { FirstPerson } from "../views/first_person";
import { Observer } from "../views/observer";
import { type News, Reel } from "./reel";

type Point = [number, number, number];

interface Shot {
  robot: string | null;
  isFirstPerson: boolean;
  eye: Point | null;
  lookAt: Point | null;
  size: [number, number];
}

class Film {
  private readonly reel = new Reel();
  private readonly problems: string[] = [];
  private picture?: (news: News[]) => Promise<string>;

  /** Return the topics that it needs. */
  open(scenario: Scenario, shot: Shot): string[] {
    const simulation = new Simulation(this.reel, scenario);
    const { frames, markers, chosenRobot, sea } = simulation;
    const stage = new Stage(frames.root, scenario.background);
    chosenRobot.value = simulation.robotNamed(shot.robot ?? undefined) ?? chosenRobot.value;
    markers.failed.listen((problem) => this.problems.push(problem));
    if (sea) showWater(sea, stage, markers);
    const View = shot.isFirstPerson ? FirstPerson : Observer;
    const view = new View(simulation, stage, document.createElement("div"));
    view.enter();
    let isFirst = true;
    this.picture = async (news) => {
      this.reel.play(news);
      while (markers.isLoading) await new Promise((resolve) => setTimeout(resolve, 10));
      if (shot.eye && view instanceof Observer) {
        const robot = chosenRobot.value?.rootFrame.getWorldPosition(new Vector3());
        view.stand(
          new Vector3(...shot.eye),
          shot.lookAt ? new Vector3(...shot.lookAt) : (robot ?? new Vector3()),
        );
      }
      if (isFirst && shot.isFirstPerson) {
        // It asks for its camera's field of view only as it draws.
        stage.still(shot.size);
        this.reel.play(
          news.filter(({ topic }) => scenario.cameras.some((c) => c.info_topic === topic)),
        );
      }
      isFirst = false;
      return stage.still(shot.size);
    };
    return this.reel.topics;
  }

  /** Return the picture after these messages, and what could not be drawn. */
  async take(news: News[]): Promise<[string | undefined, string[]]> {
    return [await this.picture?.(news), this.problems.splice(0)];
  }
}

Object.assign(window, { film: new Film() });
