import { MathUtils, Vector3 } from "three";
import { type Command, Key } from "./key";
import { Panel } from "./panel";
import { sheet } from "./plate";
import type { Room } from "./room";

/** Metres from the eyes to the middle of the first row of keys. It lies at right angles to that way. */
const PLACE = new Vector3(0, -0.55, -0.55);
const KEY = { width: 0.12, height: 0.05, gap: 0.006 };
const COLUMNS = 5;

/** Radians that the head may turn before the desk comes after it. */
const SLACK = 1;

/** The page's buttons and texts, on a board that stays before the user's waist. */
export class Desk extends Panel {
  private yaw: number | null = null;

  follow({ head, headYaw }: Room): void {
    const turn =
      MathUtils.euclideanModulo(headYaw - (this.yaw ?? headYaw) + Math.PI, 2 * Math.PI) - Math.PI;
    this.yaw = headYaw - MathUtils.clamp(turn, -SLACK, SLACK);
    this.rotation.set(-Math.PI / 4, this.yaw, 0, "YXZ");
    this.position
      .copy(PLACE)
      .applyAxisAngle(new Vector3(0, 1, 0), this.yaw)
      .add(head.position);
  }

  /** The text is above the keys, and grows away from them, so that no key moves under a ray. */
  show(commands: Command[], texts: string[]): void {
    const [across, down] = [KEY.width + KEY.gap, KEY.height + KEY.gap];
    this.fill(commands, texts, () => {
      const [card, height] = sheet(texts, COLUMNS * across - KEY.gap);
      card.position.y = down / 2 + height / 2;
      const keys = commands.map((command, index) => {
        const key = new Key(command, KEY.width, KEY.height);
        key.position.set(
          ((index % COLUMNS) - (COLUMNS - 1) / 2) * across,
          -Math.floor(index / COLUMNS) * down,
          0,
        );
        return key;
      });
      card.visible = texts.length > 0;
      return [card, ...keys];
    });
  }
}

/** Return the buttons of a part of the page, for a desk to press. */
export function commandsIn(card: HTMLElement): Command[] {
  const buttons = [...card.querySelectorAll("button")].filter(
    (each) => each.textContent && !each.closest("[hidden]"),
  );
  return buttons.map((each) => ({
    label: each.textContent!,
    isLit: each.getAttribute("aria-pressed") === "true",
    run: each.disabled ? undefined : () => each.click(),
  }));
}

/** Return its headings, paragraphs and facts. */
export function textsIn(card: HTMLElement): string[] {
  const parts = [...card.querySelectorAll("h2, p, dt")].filter(
    (each) => each.textContent && !each.closest("[hidden]"),
  );
  return parts.map(
    (each) =>
      each.textContent + (each.matches("dt") ? `: ${each.nextElementSibling?.textContent}` : ""),
  );
}
