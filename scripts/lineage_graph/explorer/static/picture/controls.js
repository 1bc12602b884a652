// The bars above and below the picture.

import { addressOf } from "explorer/address.js";
import { html, svg } from "explorer/dom.js";
import { DIRECTIONS } from "explorer/picture/fans.js";
import { counted } from "explorer/words.js";

/** @import {Fans} from "explorer/picture/fans.js" */

/** @param {Fans} fans */
export function stepControls({ reach, view }) {
  return DIRECTIONS.map((direction) => {
    const { steps, hasMore } = reach[direction];
    /** @param {string} text @param {string} label @param {number | false} wanted */
    const control = (text, label, wanted) => {
      const href = wanted !== false && addressOf({ ...view, [direction]: wanted });
      const state = { href, role: "link", "aria-disabled": !href, "data-key": `${direction} ${text}` };
      return html("a", { class: "button", "aria-label": `${label} ${direction}stream`, ...state }, text);
    };
    return (
      (steps > 0 || hasMore) &&
      html(
        "div",
        { class: "steps" },
        html("span", { class: "label" }, direction === "up" ? "Upstream" : "Downstream"),
        control("−", "One step less", steps > 0 && steps - 1),
        html("span", { class: "count" }, counted(steps, "step")),
        control("+", "One step more", hasMore && steps + 1),
        control("To the ends", "To the ends", hasMore && Infinity),
      )
    );
  });
}

/** @param {View} view @param {number} leftOut */
export function linesControl(view, leftOut) {
  const href = addressOf({ ...view, lines: view.lines ? undefined : "all" });
  const words = view.lines ? "Only the shortest routes" : `Show ${counted(leftOut, "more line")}`;
  return html("a", { class: "button", href, "data-key": "lines" }, words);
}

export function legend() {
  const entries = [
    ["value", "Value"],
    ["rows", "Filter or join"],
    ["reads", "Reads"],
    ["reads guess", "A guess"],
  ];
  return html(
    "ul",
    { class: "legend", "aria-label": "Legend" },
    entries.map(([style, words]) =>
      html(
        "li",
        {},
        svg(
          "svg",
          { width: 24, height: 8, "aria-hidden": "true" },
          svg("path", { class: `wire ${style}`, d: "M1 4H23" }),
        ),
        words,
      ),
    ),
  );
}
