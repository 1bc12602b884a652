// The whole picture in miniature, with the part that is in view. A click goes there.

import { replace, svg } from "explorer/dom.js";

/** @import {Camera} from "explorer/picture/camera.js" */
/** @import {Card} from "explorer/picture/cards.js" */

export class Overview {
  /** @param {Camera} camera */
  constructor(camera) {
    this.camera = camera;
    this.inView = svg("rect", { class: "in-view" });
    this.element = svg("svg", { class: "overview", preserveAspectRatio: "none", "aria-hidden": "true" });
    this.element.addEventListener("click", ({ clientX, clientY }) => {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.element.getScreenCTM()?.inverse());
      camera.centre({ x, y, width: 0, height: 0 }, camera.scale);
    });
    camera.onMove = () => this.follow();
  }

  /** @param {Card[]} cards */
  draw(cards) {
    this.element.setAttribute("viewBox", `0 0 ${this.camera.size.width} ${this.camera.size.height}`);
    const boxes = cards.map(({ x, y, width, height, mark }) =>
      svg("rect", { x, y, width, height, class: mark?.style }),
    );
    replace(this.element, boxes, this.inView);
  }

  /** @private */
  follow() {
    const { size } = this.camera;
    const seen = this.camera.seen();
    const [x, y] = [Math.max(seen.x, 0), Math.max(seen.y, 0)];
    const width = Math.max(Math.min(seen.x + seen.width, size.width) - x, 0);
    const height = Math.max(Math.min(seen.y + seen.height, size.height) - y, 0);
    for (const [name, value] of Object.entries({ x, y, width, height })) this.inView.setAttribute(name, `${value}`);
    this.element.classList.toggle("needless", width === size.width && height === size.height);
  }
}
