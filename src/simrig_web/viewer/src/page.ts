import { Timeline } from "./dance/timeline";
import { Glow } from "./scene/glow";
import { Stage } from "./scene/stage";
import { showWater } from "./scene/water";
import { sensesOf } from "./senses/senses";
import { senseSwitches } from "./senses/switches";
import { type Signal, State } from "./signal";
import type { Simulation } from "./simulation";
import { Toolbox } from "./tools/toolbox";
import { toolDock } from "./ui/dock";
import { button, html } from "./ui/dom";
import { gauges } from "./ui/gauges";
import { drawIcon } from "./ui/icons";
import { notify } from "./ui/notices";
import { controlPanel } from "./ui/panel";
import { replayBar } from "./ui/replay";
import { viewMenu } from "./ui/view_menu";
import { Feed } from "./views/feed";
import { firstPersonLabel } from "./views/first_person";
import { Observer } from "./views/observer";
import type { MissingView, View } from "./views/view";
import { firstPersonView, realCameraView, simulationView } from "./views/views";
import { headsetButton } from "./xr/entry";

const NO_WEBGL = "This browser has no WebGL 2, so it shows camera feeds only";

/** Put the views, the tools and the controls of a simulation on the page. */
export function showPage(simulation: Simulation): void {
  const shown = new State<View | undefined>(undefined);
  const timeline = new Timeline(simulation);
  const [footer, headerEnd] = [html("footer"), html("div", { class: "header-end" })];
  const feeds = [simulationView(simulation), realCameraView(simulation)];
  const pictures: Signal[] = feeds.filter((feed) => feed instanceof Feed).map(({ drawn }) => drawn);
  const sections: HTMLElement[] = [];
  const stage = makeStage(simulation);
  let views: (View | MissingView)[] = [
    { label: "Observer", icon: "orbit", whyMissing: NO_WEBGL },
    ...feeds,
    { label: firstPersonLabel(simulation), icon: "eye", whyMissing: NO_WEBGL },
  ];
  if (stage) {
    const surface = html("div", { class: "stage", "aria-busy": "true" }, stage.canvas);
    let isWhole = false;
    stage.placeCamera.listen(() => (isWhole = simulation.isComplete));
    stage.drawn.listen(() => surface.setAttribute("aria-busy", String(!isWhole)));
    const observer = new Observer(simulation, stage, surface);
    const isObserving = new State(true);
    shown.watch((view) => (isObserving.value = view === observer));
    const bench = { simulation, stage, glow: new Glow(() => stage.invalidate()) };
    const toolbox = new Toolbox(bench, surface, isObserving);
    views = [observer, ...feeds, firstPersonView(simulation, stage, surface)];
    if (simulation.sea) showWater(simulation.sea, stage, simulation.markers);
    pictures.push(stage.drawn);
    sections.push(senseSwitches(sensesOf(simulation, stage)));
    footer.append(...toolDock(simulation, toolbox, observer, shown));
    headerEnd.append(headsetButton({ ...bench, toolbox, timeline, views, shown }));
    document.body.append(toolbox.wheel.element);
  }
  const { name, replay } = simulation.scenario;
  const bar = replay ? replayBar(simulation, replay) : timeline.element;
  footer.append(bar);

  document.title = `${name} · simrig`;
  const title = html(
    "h1",
    { class: "card" },
    html("img", { src: "icon.svg", alt: "simrig" }),
    html("span", {}, name),
  );
  const panel = controlPanel(simulation, timeline, sections);
  if (!replay) headerEnd.append(gauges(simulation, pictures));
  headerEnd.append(panelButton(panel));
  const header = html("header", {}, title, viewMenu(views, shown), headerEnd);
  document.body.prepend(mainOf(views, shown), header, panel, footer);
  // The panel ends above the dock and that bar, however tall they are.
  const measure = () => document.body.style.setProperty("--timeline", `${bar.offsetHeight}px`);
  new ResizeObserver(measure).observe(bar);

  simulation.bridge.refused.listen(notify);
  simulation.posing.listen(({ name, isDancing }) => {
    if (isDancing.value)
      notify(
        `${name} is dancing, which overrides the dance's joints: press Stop dance to pose them`,
      );
  });
}

function makeStage({ frames, markers, scenario }: Simulation): Stage | null {
  try {
    const stage = new Stage(frames.root, scenario.background);
    frames.moved.listen(() => stage.invalidate());
    markers.changed.listen(() => stage.invalidate());
    markers.failed.listen(notify);
    return stage;
  } catch {
    notify(NO_WEBGL);
    return null;
  }
}

/** Return what fills the window with the view that is shown. */
function mainOf(views: (View | MissingView)[], shown: State<View | undefined>): HTMLElement {
  const main = html("main");
  let previous: View | undefined;
  shown.value = views.find((view) => "element" in view);
  shown.watch((view) => {
    previous?.leave();
    previous = view;
    main.replaceChildren(view?.element ?? "");
    view?.enter();
  });
  return main;
}

function panelButton(panel: HTMLElement): HTMLElement {
  panel.hidden = innerWidth < 900;
  const attributes = {
    class: "card square",
    "aria-label": "Controls",
    title: "Show or hide the controls",
  };
  return button(attributes, () => (panel.hidden = !panel.hidden), drawIcon("sliders"));
}
