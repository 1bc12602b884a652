// The picture's part of the page, which stays while views change.

import { subjectOf } from "explorer/address.js";
import { button, html, replace, svg } from "explorer/dom.js";
import { grouped } from "explorer/lists.js";
import { Camera } from "explorer/picture/camera.js";
import { cardsOf } from "explorer/picture/cards.js";
import { legend, linesControl, stepControls } from "explorer/picture/controls.js";
import { drawn } from "explorer/picture/draw.js";
import { download } from "explorer/picture/export.js";
import { Fans } from "explorer/picture/fans.js";
import { layOut } from "explorer/picture/layout.js";
import { Overview } from "explorer/picture/overview.js";
import { unseenReaders } from "explorer/picture/unseen.js";
import { wiresBetween } from "explorer/picture/wires.js";

/** @import {Graph} from "explorer/graph.js" */
/** @import {Card, TagsOf} from "explorer/picture/cards.js" */

const KEYS = "Arrow keys pan, + and - zoom, 0 fits, and Tab goes from card to card.";

export class Picture {
  /** @param {Graph} graph @param {TagsOf} tagsOf */
  constructor(graph, tagsOf) {
    this.graph = graph;
    this.tagsOf = tagsOf;
    this.world = svg("g");
    this.frame = svg(
      "svg",
      { class: "canvas", tabindex: 0, role: "group", "aria-label": `Picture. ${KEYS}` },
      this.world,
    );
    this.camera = new Camera(this.frame, this.world);
    this.overview = new Overview(this.camera);
    this.steps = html("div", { class: "toolbar" });
    /** @type {{view?: View, cards: Card[], caption: string[]}} */
    this.last = { cards: [], caption: [] };
    /** The card that was last used, which keeps its place while others come and go. @type {string | undefined} */
    this.anchor = undefined;
    const tools = html(
      "div",
      { class: "tools" },
      this.overview.element,
      button("−", () => this.camera.zoom(-1), { "aria-label": "Zoom out" }),
      button("+", () => this.camera.zoom(1), { "aria-label": "Zoom in" }),
      button("Fit", () => this.camera.fit()),
      button("Export SVG", () => download(this.world, this.camera.size, this.last.caption)),
    );
    this.element = html(
      "section",
      { class: "picture" },
      this.steps,
      this.frame,
      html("div", { class: "toolbar" }, legend(), tools),
    );
    new ResizeObserver(() => this.camera.pan(0, 0)).observe(this.frame);
    this.element.addEventListener("click", (event) => (this.anchor = keyAt(event, "data-card")));
    this.frame.addEventListener("pointerover", (event) => this.light(keyAt(event, "data-port")));
    this.frame.addEventListener("pointerleave", () => this.light(this.last.view?.pick));
    this.frame.addEventListener("focusin", (event) => {
      const target = /** @type {Element} */ (event.target);
      if (target === this.frame || !target.matches(":focus-visible")) return;
      this.camera.reveal(target);
      this.light(keyAt(event, "data-port"));
    });
  }

  /** @param {Scope} scope @param {View} view @param {string[]} caption */
  show(scope, view, caption) {
    const fans = new Fans(this.graph, scope, view);
    const known = cardsOf(fans, this.tagsOf);
    const { wires, leftOut } = wiresBetween(fans, known);
    const unseen = unseenReaders(fans, [...known.values()]);
    const cards = [...known.values(), ...unseen.cards];
    wires.push(...unseen.wires);
    this.camera.size = layOut(cards, wires);
    replace(this.world, drawn(cards, wires, scope.focus));
    const omission = scope.omission && html("span", { class: "chip doubted" }, scope.omission);
    replace(this.steps, stepControls(fans), leftOut > 0 && linesControl(view, leftOut), omission);
    this.overview.draw(cards);

    this.aim(cards, view);
    this.last = { view, cards, caption };
    this.light(view.pick);
  }

  /** Within one subject, the camera moves only as far as it takes to see what is new. @private @param {Card[]} cards @param {View} view */
  aim(cards, view) {
    const { camera, last } = this;
    const before = new Map(last.cards.map((card) => [card.key, card]));
    const isSame = last.view !== undefined && subjectOf(view) === subjectOf(last.view);
    const isStep = view.up !== last.view?.up || view.down !== last.view?.down;
    const stays = cards.find(({ key }) => key === this.anchor) ?? cards.find(({ key }) => before.has(key));
    const old = stays && before.get(stays.key);
    if (!isSame || !stays || !old || (isStep && camera.canFit())) camera.open(cards[0]);
    else camera.pan((old.x - stays.x) * camera.scale, (old.y - stays.y) * camera.scale);

    const added = isSame ? cards.filter(({ key }) => !before.has(key)) : [];
    const picked = view.pick !== last.view?.pick && this.world.querySelector(".picked");
    const unseen = added.length > 0 && !added.some((card) => camera.shows(card)) && added[0];
    const wanted = picked || (unseen && this.world.querySelector(`[data-card="${CSS.escape(unseen.key)}"]`));
    if (wanted) camera.reveal(wanted);
  }

  /** The next view starts anew. */
  forget() {
    this.last = { cards: [], caption: [] };
  }

  /** Brings out the wires that lead to and from a card or a row. @private @param {string | undefined} key */
  light(key) {
    const wires = [...this.world.querySelectorAll(".wire")];
    const rows = this.last.cards.find((card) => card.key === key)?.rows ?? [];
    const lit = new Set();
    for (const [near, far] of [
      ["data-from", "data-to"],
      ["data-to", "data-from"],
    ]) {
      const wiresAt = grouped(wires, (wire) => wire.getAttribute(near));
      const reached = new Set(key === undefined ? [] : [key, ...rows.map((row) => row.id)]);
      for (const port of reached) {
        for (const wire of wiresAt.get(port) ?? []) {
          lit.add(wire);
          reached.add(String(wire.getAttribute(far)));
        }
      }
    }
    for (const wire of wires) wire.classList.toggle("lit", lit.has(wire));
    this.world.classList.toggle("dimmed", lit.size > 0);
  }
}

/** @param {Event} event @param {string} attribute */
function keyAt(event, attribute) {
  return /** @type {Element} */ (event.target).closest(`[${attribute}]`)?.getAttribute(attribute) ?? undefined;
}
