// Pan and zoom, by mouse, touch and keyboard.

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

const ZOOM = { least: 0.02, readable: 0.6, opening: 0.8, fitted: 1.1, most: 2.5, step: 1.25 };
const MARGIN = 44;
const DRAG = 4;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [80, 0], ArrowRight: [-80, 0], ArrowUp: [0, 80], ArrowDown: [0, -80] };

export class Camera {
  /** @param {SVGSVGElement} frame @param {SVGGElement} world */
  constructor(frame, world) {
    this.frame = frame;
    this.world = world;
    this.x = this.y = 0;
    this.scale = 1;
    this.size = { width: 0, height: 0 };
    this.onMove = () => {};
    this.followPointers();
    frame.addEventListener("keydown", (event) => this.press(event));
    frame.addEventListener("wheel", (event) => this.turn(event), { passive: false });
  }

  /** @param {number} right @param {number} down */
  pan(right, down) {
    this.x += right;
    this.y += down;
    this.world.setAttribute("transform", `translate(${this.x} ${this.y}) scale(${this.scale})`);
    this.onMove();
  }

  /** The part of the picture's plane that is in view. */
  seen() {
    const { width, height } = this.frame.getBoundingClientRect();
    const { x, y, scale } = this;
    return { x: -x / scale, y: -y / scale, width: width / scale, height: height / scale };
  }

  /** @param {number} steps */
  zoom(steps) {
    const { x, y, width, height } = this.frame.getBoundingClientRect();
    this.zoomAt(ZOOM.step ** steps, x + width / 2, y + height / 2);
  }

  fit() {
    this.centre({ x: 0, y: 0, ...this.size }, this.fittingScale());
  }

  /** Whether all of the picture can be read at once. */
  canFit() {
    return this.fittingScale() >= ZOOM.readable;
  }

  /** @param {Box} box */
  shows(box) {
    const { x, y, width, height } = this.seen();
    return box.x >= x && box.y >= y && box.x + box.width <= x + width && box.y + box.height <= y + height;
  }

  /** All of the picture if that can be read, and else as much as can be, around a card. @param {Box} [card] */
  open(card) {
    if (!card || this.canFit()) this.fit();
    else this.centre(card, ZOOM.opening);
  }

  /** Pans as little as brings it into view. @param {Element} element */
  reveal(element) {
    const frame = this.frame.getBoundingClientRect();
    const box = element.getBoundingClientRect();
    const shift = (/** @type {number} */ before, /** @type {number} */ after) =>
      before > 0 ? before + MARGIN : after < 0 ? after - MARGIN : 0;
    this.pan(
      shift(frame.left - box.left, frame.right - box.right),
      shift(frame.top - box.top, frame.bottom - box.bottom),
    );
  }

  /** @private */
  fittingScale() {
    const { width, height } = this.frame.getBoundingClientRect();
    const scale = Math.min(width / (this.size.width + 2 * MARGIN), height / (this.size.height + MARGIN));
    return Math.max(Math.min(scale, ZOOM.fitted), ZOOM.least);
  }

  /** With no more empty space at an edge than the picture must leave. @param {Box} box @param {number} scale */
  centre(box, scale) {
    const frame = this.frame.getBoundingClientRect();
    /** @param {number} middle @param {number} room @param {number} whole */
    const start = (middle, room, whole) => {
      const margin = Math.min(MARGIN * scale, room / 12);
      const spare = room - whole * scale;
      return spare > 0 ? spare / 2 : Math.min(margin, Math.max(spare - margin, room / 2 - middle * scale));
    };
    this.scale = scale;
    this.x = start(box.x + box.width / 2, frame.width, this.size.width);
    this.y = start(box.y + box.height / 2, frame.height, this.size.height);
    this.pan(0, 0);
  }

  /** @private @param {number} factor @param {number} clientX @param {number} clientY the point that stays */
  zoomAt(factor, clientX, clientY) {
    const { left, top } = this.frame.getBoundingClientRect();
    const scale = Math.min(Math.max(this.scale * factor, ZOOM.least), ZOOM.most);
    const shrink = 1 - scale / this.scale;
    this.scale = scale;
    this.pan((clientX - left - this.x) * shrink, (clientY - top - this.y) * shrink);
  }

  /** A trackpad's pinch comes as a wheel with Ctrl. @private @param {WheelEvent} event */
  turn(event) {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey)
      this.zoomAt(Math.exp(-Math.max(-30, Math.min(event.deltaY, 30)) / 120), event.clientX, event.clientY);
    else this.pan(-event.deltaX, -event.deltaY);
  }

  /** @private @param {KeyboardEvent} event */
  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    if (arrow) this.pan(...arrow);
    else if (event.key === "+" || event.key === "=") this.zoom(1);
    else if (event.key === "-") this.zoom(-1);
    else if (event.key === "0") this.fit();
    else return;
    event.preventDefault();
  }

  /** @private */
  followPointers() {
    /** @type {Map<number, PointerEvent>} */
    const pointers = new Map();
    let travelled = 0;
    this.frame.addEventListener("pointerdown", (event) => {
      if (!pointers.size) travelled = 0;
      if (event.button === 0) pointers.set(event.pointerId, event);
    });
    addEventListener("pointermove", (event) => {
      const last = pointers.get(event.pointerId);
      if (!last) return;
      const other = [...pointers.values()].find((each) => each !== last);
      pointers.set(event.pointerId, event);
      travelled += distance(event, last);
      if (other) this.zoomAt(distance(event, other) / (distance(last, other) || 1), other.clientX, other.clientY);
      else this.pan(event.clientX - last.clientX, event.clientY - last.clientY);
    });
    for (const end of /** @type {const} */ (["pointerup", "pointercancel"])) {
      addEventListener(end, (event) => pointers.delete(event.pointerId));
    }
    this.frame.addEventListener("dragstart", (event) => event.preventDefault());
    // A drag that began on a link does not follow it. A click by keyboard has no `detail`.
    this.frame.addEventListener("click", (event) => {
      if (travelled > DRAG && event.detail) event.preventDefault();
    });
  }
}

/** @param {PointerEvent} one @param {PointerEvent} other */
function distance(one, other) {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
}
