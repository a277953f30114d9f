import { Glow } from "./scene/glow";
import { Stage } from "./scene/stage";
import { type Signal, State } from "./signal";
import type { Simulation } from "./simulation";
import { Toolbox } from "./tools/toolbox";
import { button, html } from "./ui/dom";
import { gauges } from "./ui/gauges";
import { drawIcon } from "./ui/icons";
import { notify } from "./ui/notices";
import { controlPanel } from "./ui/panel";
import { viewMenu } from "./ui/view_menu";
import { Feed } from "./views/feed";
import { Observer } from "./views/observer";
import type { MissingView, View } from "./views/view";
import { firstPersonView, realCameraView, simulationView } from "./views/views";

const NO_WEBGL = "This browser has no WebGL 2, so it shows camera feeds only";

/** Put the views, the tools and the controls of a simulation on the page. */
export function showPage(simulation: Simulation): void {
  const shown = new State<View | undefined>(undefined);
  const dock = html("footer");
  const feeds = [simulationView(simulation), realCameraView(simulation)];
  const pictures: Signal[] = feeds.filter((feed) => feed instanceof Feed).map(({ drawn }) => drawn);
  const stage = makeStage(simulation);
  if (stage) pictures.push(stage.drawn);
  const [observer, firstPerson] = stage ? add3dViews(simulation, stage, shown, dock) : missing3d();
  const views = [observer, ...feeds, firstPerson];

  const main = html("main");
  let previous: View | undefined;
  shown.value = views.find((view) => "element" in view);
  shown.watch((view) => {
    previous?.leave();
    previous = view;
    main.replaceChildren(view?.element ?? "");
    view?.enter();
  });

  const { name } = simulation.scenario;
  document.title = `${name} · simrig`;
  const logo = html("img", { src: "icon.svg", alt: "simrig" });
  const panel = controlPanel(simulation);
  panel.hidden = innerWidth < 900;
  const panelButton = button(
    { class: "card square", "aria-label": "Controls", title: "Show or hide the controls" },
    () => (panel.hidden = !panel.hidden),
    drawIcon("sliders"),
  );
  const header = html(
    "header",
    {},
    html("h1", { class: "card" }, logo, html("span", {}, name)),
    viewMenu(views, shown),
    html("div", { class: "header-end" }, gauges(simulation, pictures), panelButton),
  );
  document.body.prepend(main, header, panel, dock);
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

function missing3d(): [MissingView, MissingView] {
  return [
    { label: "Observer", icon: "orbit", whyMissing: NO_WEBGL },
    { label: "BeRoboy", icon: "eye", whyMissing: NO_WEBGL },
  ];
}

/** Return the Observer and first-person views, and put the tools that work in them in the dock. */
function add3dViews(
  simulation: Simulation,
  stage: Stage,
  shown: State<View | undefined>,
  dock: HTMLElement,
): [View, View | MissingView] {
  const surface = html("div", { class: "stage", "aria-busy": "true" }, stage.canvas);
  stage.drawn.listen(() => surface.setAttribute("aria-busy", String(!simulation.isComplete)));
  const observer = new Observer(simulation, stage, surface);
  const isObserving = new State(true);
  const glow = new Glow(() => stage.invalidate());
  const toolbox = new Toolbox({ simulation, stage, glow }, surface, isObserving);
  const hint = html("p", { class: "hint" });
  const recentre = button(
    { class: "square", "aria-label": "Find the robot", title: "Find the robot" },
    () => observer.recentre(),
    drawIcon("recentre"),
  );
  const update = () => {
    const tool = toolbox.active.value;
    isObserving.value = shown.value === observer;
    const isUsable = isObserving.value || tool.worksAnywhere;
    hint.textContent = (isUsable ? tool.hint : shown.value?.hint) ?? "";
    toolbox.card.hidden = !isUsable;
    recentre.hidden = !isObserving.value;
  };
  shown.watch(update);
  let wasOverview = false;
  toolbox.active.watch((tool) => {
    if (tool.needsOverview || wasOverview) observer.recentre(tool.needsOverview);
    wasOverview = Boolean(tool.needsOverview);
    if (!tool.worksAnywhere) shown.value = observer;
    update();
  });
  dock.append(toolbox.card, html("div", { class: "dock card" }, toolbox.button, hint, recentre));
  document.body.append(toolbox.wheel.element);
  return [observer, firstPersonView(simulation, stage, surface)];
}
