// A picture that zooms and pans. It scrolls as any element does, so the wheel and `scrollIntoView` work too.
import { element } from "./view";

const STEP = 1.25;
const LEAST_LEGIBLE = 0.75;
const [SMALLEST, LARGEST] = [0.02, 3];
const DRAG_PIXELS = 4; // less is a click with an unsteady hand

export interface Frame {
  left: number;
  width: number;
  height: number;
}

export class Canvas {
  readonly element: HTMLElement;
  readonly controls = element("div", "");
  private scale = 1;
  private pressed = { clientX: 0, clientY: 0 };

  constructor(
    private readonly picture: SVGElement,
    private readonly frame: Frame,
  ) {
    this.element = element("div", "canvas", picture);
    picture.setAttribute("viewBox", `${frame.left} 0 ${frame.width} ${frame.height}`);
    this.resize(Math.max(Math.min((document.body.clientWidth - 48) / frame.width, 1), LEAST_LEGIBLE));
    this.button("−", "Zoom out", () => this.scale / STEP);
    this.button("+", "Zoom in", () => this.scale * STEP);
    this.button("Fit", "Show the whole graph", () =>
      Math.min(this.element.clientWidth / frame.width, this.element.clientHeight / frame.height, 1),
    );
    this.element.addEventListener("wheel", this.wheel.bind(this), { passive: false });
    this.element.addEventListener("pointermove", this.drag.bind(this));
    this.element.addEventListener("pointerdown", ({ clientX, clientY }) => (this.pressed = { clientX, clientY }));
  }

  private button(text: string, title: string, scale: () => number): void {
    const made = Object.assign(element("button", "", text), { title });
    made.addEventListener("click", () => {
      const { x, y, width, height } = this.element.getBoundingClientRect();
      this.zoom(scale(), x + width / 2, y + height / 2);
    });
    this.controls.append(made);
  }

  private wheel(event: WheelEvent): void {
    if (!event.ctrlKey && !event.metaKey) return; // A pinch comes with `ctrlKey` too.
    event.preventDefault();
    this.zoom(this.scale * STEP ** (-event.deltaY / 100), event.clientX, event.clientY);
  }

  /** Capturing the pointer also keeps the end of a drag from being a click on a block. */
  private drag({ buttons, clientX, clientY, pointerId }: PointerEvent): void {
    const [x, y] = [this.pressed.clientX - clientX, this.pressed.clientY - clientY];
    if (buttons !== 1 || (!this.element.hasPointerCapture(pointerId) && Math.hypot(x, y) < DRAG_PIXELS)) return;
    this.element.setPointerCapture(pointerId);
    this.element.scrollBy(x, y);
    this.pressed = { clientX, clientY };
  }

  /** What is at the point `x`, `y` of the window stays there. */
  private zoom(scale: number, x: number, y: number): void {
    const before = this.picture.getBoundingClientRect();
    this.resize(scale);
    const after = this.picture.getBoundingClientRect();
    const growth = after.width / before.width;
    this.element.scrollBy(after.x + (x - before.x) * growth - x, after.y + (y - before.y) * growth - y);
  }

  private resize(scale: number): void {
    this.scale = Math.min(Math.max(scale, SMALLEST), LARGEST);
    this.picture.setAttribute("width", String(this.frame.width * this.scale));
    this.picture.setAttribute("height", String(this.frame.height * this.scale));
  }
}
