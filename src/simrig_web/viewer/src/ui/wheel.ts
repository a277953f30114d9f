import { State } from "../signal";
import { html, svg } from "./dom";

const OUTER = 142;
const INNER = 58;
const HALF_GAP = 2.5;
const ICON = 30;

/**
 * A radial menu. Each item's `data-state` is `unhighlighted`, `highlighted` or `selected`.
 *
 * A mouse, a finger or the arrow keys highlight an item; a click, lifting the finger, Enter or the
 * item's number selects it. It knows nothing of what its items are for.
 */
export class Wheel<Item extends { label: string }> {
  readonly element: HTMLElement;
  readonly selected: State<Item>;
  private readonly menu: SVGSVGElement;
  private readonly sectors: SVGElement[];
  private readonly caption = svg("text", { class: "wheel-caption", "aria-hidden": "true" });
  private highlighted: number | null = null;
  private focusBefore: Element | null = null;

  constructor(
    label: string,
    private readonly items: readonly [Item, ...Item[]],
    private readonly iconOf: (item: Item) => SVGSVGElement,
  ) {
    this.selected = new State(items[0]);
    this.sectors = items.map((item, index) => this.drawSector(item, index));
    const half = OUTER + 8;
    this.menu = svg(
      "svg",
      { role: "menu", "aria-label": label, viewBox: `${-half} ${-half} ${2 * half} ${2 * half}` },
      svg("circle", { class: "wheel-hub", r: INNER - 2 * HALF_GAP }),
      this.caption,
      ...this.sectors,
    );
    this.element = html("div", { class: "wheel", hidden: true, tabindex: -1 }, this.menu);
    for (const type of ["pointerdown", "pointermove"] as const) {
      this.element.addEventListener(type, (event) => this.highlight(this.indexAt(event)));
    }
    this.element.addEventListener("pointerup", (event) => this.choose(this.indexAt(event)));
    this.element.addEventListener("pointercancel", () => this.highlight(null));
    // Or the lifted finger would go on to click whatever was under the wheel.
    this.element.addEventListener("touchend", (event) => event.preventDefault());
    this.element.addEventListener("contextmenu", (event) => event.preventDefault());
    this.element.addEventListener("keydown", (event) => this.onKey(event));
    this.selected.watch(() => this.showStates());
  }

  get isOpen(): boolean {
    return !this.element.hidden;
  }

  /** Open round a point of the window, or as near to it as fits. */
  open(x = innerWidth / 2, y = innerHeight / 2): void {
    this.focusBefore = document.activeElement;
    this.element.hidden = false;
    const half = this.menu.clientWidth / 2;
    this.menu.style.left = `${Math.max(half, Math.min(x, innerWidth - half)) - half}px`;
    this.menu.style.top = `${Math.max(half, Math.min(y, innerHeight - half)) - half}px`;
    this.element.focus();
    this.highlight(null);
  }

  close(): void {
    this.element.hidden = true;
    this.highlight(null);
    if (this.focusBefore instanceof HTMLElement) this.focusBefore.focus();
  }

  private choose(index: number | null): void {
    const item = index === null ? undefined : this.items[index];
    this.close();
    if (item) this.selected.value = item;
  }

  private highlight(index: number | null): void {
    this.highlighted = index;
    this.showStates();
  }

  private showStates(): void {
    this.sectors.forEach((sector, index) => {
      const isSelected = this.items[index] === this.selected.value;
      const isPointedAt = index === this.highlighted;
      const unselected = isPointedAt ? "highlighted" : "unhighlighted";
      sector.dataset.state = isSelected ? "selected" : unselected;
      sector.classList.toggle("pointed-at", isPointedAt);
      sector.setAttribute("aria-checked", String(isSelected));
    });
    this.caption.textContent = (this.items[this.highlighted ?? -1] ?? this.selected.value).label;
  }

  private onKey(event: KeyboardEvent): void {
    const { length } = this.items;
    const current = this.highlighted ?? this.items.indexOf(this.selected.value);
    const step = STEPS.get(event.key === "Tab" && event.shiftKey ? "ArrowLeft" : event.key);
    if (step) {
      const next = (current + step + length) % length;
      this.highlight(next);
      this.sectors[next]?.focus();
    } else if (event.key === "Enter" || event.key === " ") {
      this.choose(this.highlighted);
    } else if (event.key === "Escape") {
      this.close();
    } else if (this.items[Number(event.key) - 1]) {
      this.choose(Number(event.key) - 1);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** Return the item that a pointer is over. The first is at the top, and they run clockwise. */
  private indexAt({ clientX, clientY }: PointerEvent): number | null {
    const toMenu = this.menu.getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toMenu);
    const radius = Math.hypot(x, y);
    if (radius < INNER || radius > 1.25 * OUTER) return null;
    const { length } = this.items;
    return Math.round((Math.atan2(x, -y) / (2 * Math.PI) + 1) * length) % length;
  }

  private drawSector(item: Item, index: number): SVGElement {
    const width = (2 * Math.PI) / this.items.length;
    const [x, y] = polar((INNER + OUTER) / 2, index * width);
    const icon = this.iconOf(item);
    const place = { x: x - ICON / 2, y: y - ICON + 5, width: ICON, height: ICON };
    for (const [name, value] of Object.entries(place)) icon.setAttribute(name, String(value));
    return svg(
      "g",
      { class: "wheel-item", role: "menuitemradio", "aria-label": item.label, tabindex: -1 },
      svg("path", { class: "wheel-sector", d: sectorPath(index * width, width) }),
      icon,
      svg("text", { x, y: y + 19 }, item.label),
    );
  }
}

const STEPS = new Map([
  ["ArrowRight", 1],
  ["ArrowDown", 1],
  ["Tab", 1],
  ["ArrowLeft", -1],
  ["ArrowUp", -1],
]);

function polar(radius: number, angleFromTop: number): [number, number] {
  return [radius * Math.sin(angleFromTop), -radius * Math.cos(angleFromTop)];
}

/** Return the outline of a sector, with gaps of even width between it and its neighbours. */
function sectorPath(middle: number, width: number): string {
  const arc = (radius: number, direction: 1 | -1) => {
    const half = width / 2 - HALF_GAP / radius;
    const flags = `${Number(2 * half > Math.PI)} ${Number(direction > 0)}`;
    const [from, to] = [-half, half].map((angle) => polar(radius, middle + direction * angle));
    return `${from}A${radius} ${radius} 0 ${flags} ${to}`;
  };
  return `M${arc(OUTER, 1)}L${arc(INNER, -1)}Z`;
}
