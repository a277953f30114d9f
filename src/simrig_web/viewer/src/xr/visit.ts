import type { Timeline } from "../dance/timeline";
import { discard } from "../scene/shapes";
import type { State } from "../signal";
import type { Bench } from "../tools/tool";
import type { Toolbox } from "../tools/toolbox";
import { Feed } from "../views/feed";
import type { MissingView, View } from "../views/view";
import { deskCommands, hints, readouts, toolCommands, viewCommands, warnings } from "./commands";
import { Desk } from "./desk";
import { Embodiment } from "./embodiment";
import { type Hand, readHand } from "./hands";
import { Menu } from "./menu";
import { isTracked, Room, roomPose } from "./room";
import { Screen } from "./screen";
import { Spectator } from "./spectator";
import { Wand } from "./wand";

/** A stick's wish lapses, as a headset may stop drawing without a word. */
const STICK_MS = 700;

const REFRESH_MS = 200;

/** Metres round the user, on which shadows are spent. */
const SURROUNDINGS = 5;

/** What a headset shares with the page. The Observer is the first of the views, and first person the last. */
export interface Page extends Bench {
  toolbox: Toolbox;
  timeline: Timeline;
  views: (View | MissingView)[];
  shown: State<View | undefined>;
}

/** One session in a headset. */
export class Visit {
  private readonly room = new Room();
  private readonly menu = new Menu();
  private readonly desk = new Desk();
  private readonly screens: Screen[];
  private readonly wands = new Map<XRInputSource, Wand>();
  private self: Spectator | Embodiment | null = null;
  /** The yaw in the room, to whose sides the screens hang. */
  private front = 0;
  private isRecentred = false;
  private refreshedAt = -Infinity;

  constructor(
    private readonly page: Page,
    private readonly session: XRSession,
  ) {
    const feeds = page.views.filter((view) => view instanceof Feed);
    this.screens = feeds.map((feed, index) => new Screen(feed, index ? -1 : 1));
    this.room.add(this.menu, this.desk, ...this.screens);
    session.addEventListener("visibilitychange", () => this.hold());
  }

  /** Return once the session has ended. */
  async run(): Promise<void> {
    try {
      await this.page.stage.present(this.session, this.room, (frame, space) =>
        this.onFrame(frame, space),
      );
    } finally {
      this.hold();
      this.self?.leave();
      for (const screen of this.screens) screen.close();
      discard(this.room);
    }
  }

  private onFrame(frame: XRFrame, space: XRReferenceSpace): void {
    const { room, page } = this;
    const pose = frame.getViewerPose(space);
    if (pose) room.head = roomPose(pose.transform);
    if (pose) this.takeRole();
    // The user has recentred the headset, and with that every place in the room has changed.
    if (this.isRecentred) this.faceAhead();
    space.onreset ??= () => (this.isRecentred = true);
    if (this.self instanceof Embodiment) this.self.placeRoom();
    if (isTracked(this.session, pose) && this.session.visibilityState === "visible")
      this.follow(frame, space);
    else this.hold();
    page.stage.camera.position.copy(room.headInWorld);
    page.stage.focus(
      room.gazeInWorld.multiplyScalar(SURROUNDINGS / 2).add(room.headInWorld),
      SURROUNDINGS,
    );
    for (const screen of this.screens)
      screen.update(room, this.front, screen.feed === page.shown.value);
    this.desk.follow(room);
    if (performance.now() - this.refreshedAt > REFRESH_MS) this.refresh();
  }

  /** In every view but the Observer's, the user is the robot. */
  private takeRole(): void {
    const { simulation, views, shown } = this.page;
    const robot = shown.value === views[0] ? undefined : simulation.chosenRobot.value;
    if (this.self && robot === (this.self instanceof Embodiment ? this.self.robot : undefined))
      return;
    if (robot && !simulation.frames.isPlaced(robot.rootFrame)) return;
    this.hold();
    this.self?.leave();
    this.front = this.room.headYaw;
    this.self = robot
      ? new Embodiment(simulation, robot, this.room)
      : new Spectator(this.page, this.room);
  }

  private follow(frame: XRFrame, space: XRReferenceSpace): void {
    const { room, self } = this;
    const spectator = self instanceof Spectator ? self : null;
    const keys = [...(this.menu.visible ? this.menu.keys : []), ...this.desk.keys];
    const sources = new Set(this.session.inputSources);
    const wands: Wand[] = [];
    room.updateMatrixWorld(true);
    for (const source of new Set([...sources, ...this.wands.keys()])) {
      const wand = this.wandOf(source);
      const hand = sources.has(source) ? readHand(source, frame, space, room, wand.hand) : null;
      if (hand) {
        this.takeButtons(hand, wand.hand ?? hand);
        wand.update(hand, keys, room, spectator);
        wands.push(wand);
      } else {
        wand.hold();
      }
      if (!sources.has(source) && this.wands.delete(source)) discard(wand);
    }
    for (const key of keys) key.highlight(wands.some(({ target }) => target === key));
    const hands = wands.map(({ hand }) => hand!);
    const [left, right] = ["left", "right"].map((side) => hands.find((hand) => hand.side === side));
    if (left) spectator?.steer(left);
    this.drive(spectator ? undefined : left, right);
    if (!(self instanceof Embodiment)) return;
    // A hand that moved on while commands were dropped would make the robot's jump.
    if (!this.page.simulation.bridge.isConnected) return self.hold();
    self.follow(hands, (hand) => wands[hands.indexOf(hand)]!.isPointing);
  }

  private wandOf(source: XRInputSource): Wand {
    if (!this.wands.has(source)) {
      this.wands.set(source, new Wand(this.page.toolbox));
      this.room.add(this.wands.get(source)!);
    }
    return this.wands.get(source)!;
  }

  private takeButtons(now: Hand, before: Hand): void {
    const { views, shown } = this.page;
    if (now.isOnMenuButton && !before.isOnMenuButton) this.toggleMenu();
    const other = shown.value === views[0] ? views.at(-1)! : views[0]!;
    if (now.isOnViewButton && !before.isOnViewButton && "element" in other) shown.value = other;
  }

  private drive(left: Hand | undefined, right: Hand | undefined): void {
    const { helm } = this.page.simulation;
    const [forward, turn] = [right?.stick.y ?? 0, -(right?.stick.x ?? 0)];
    const [up, aside] = [left?.stick.y ?? 0, -(left?.stick.x ?? 0)];
    if (forward || turn || up || aside)
      helm.hold(this, { forward, turn, up, left: aside }, STICK_MS);
    else helm.letGo(this);
  }

  /** The user is not there, or not tracked: keep the pose, and stop the drive. */
  private hold(): void {
    this.page.simulation.helm.letGo(this);
    this.self?.hold();
    for (const wand of this.wands.values()) wand.hold();
  }

  private toggleMenu(): void {
    if (this.menu.visible) this.menu.visible = false;
    else this.menu.open(this.room);
    this.refresh();
  }

  private faceAhead(): void {
    this.isRecentred = false;
    this.front = this.room.headYaw;
    if (this.self instanceof Embodiment) this.self.faceAhead();
  }

  private choosePlace(): void {
    if (this.self instanceof Spectator) this.self.isChoosingPlace = true;
    this.toggleMenu();
  }

  private refresh(): void {
    const { page, menu } = this;
    const close = () => this.toggleMenu();
    const isObserving = this.self instanceof Spectator;
    const more = [
      isObserving
        ? { label: "Teleport", run: () => this.choosePlace() }
        : { label: "Face ahead", run: () => this.faceAhead() },
      { label: "Exit VR", run: () => void this.session.end() },
      ...deskCommands(page, isObserving, close),
    ];
    const mode = page.timeline.editor?.mode.value ?? "idle";
    const stop = { label: "Stop", isLit: true, run: () => page.timeline.editor?.stop() };
    // Closed, the desk must not hide what the hands are at.
    const rest = menu.visible ? more : mode === "idle" ? [] : [stop];
    this.refreshedAt = performance.now();
    menu.show(toolCommands(page, close), viewCommands(page, close));
    this.desk.show(
      [{ label: "Menu", isLit: menu.visible, run: close }, ...rest],
      [
        ...warnings(page),
        ...(menu.visible ? hints(page, isObserving) : []),
        ...(isObserving || menu.visible ? readouts(page, isObserving) : []),
      ],
    );
  }
}
