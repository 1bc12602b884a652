// The picture as an SVG file that stands alone.

import { html, svg } from "explorer/dom.js";
import { fitted, widthOf } from "explorer/picture/text.js";

const STYLES = [
  "fill",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linecap",
  "font-size",
  "font-weight",
  "text-anchor",
];
const MARGIN = 48;
const LINE = 20;
const CAPTION_WIDTH = 1100;

/**
 * The caption goes with it, since a picture without its blind spots would look safer than it is.
 * @param {SVGGElement} world @param {{width: number, height: number}} size @param {string[]} caption
 */
export function download(world, size, caption) {
  const copy = /** @type {SVGGElement} */ (world.cloneNode(true));
  const copies = copy.querySelectorAll("*");
  world.querySelectorAll("*").forEach((element, place) => {
    copies[place].removeAttribute("href");
    if (!element.matches("rect, path, text")) return;
    const style = getComputedStyle(element);
    for (const name of STYLES) copies[place].setAttribute(name, style.getPropertyValue(name));
  });
  const { color, backgroundColor, fontFamily } = getComputedStyle(document.body);
  const lines = caption.map((line, place) => fitted(line, place ? "row" : "name", Math.max(size.width, CAPTION_WIDTH)));
  const top = MARGIN + lines.length * LINE;
  const width = Math.max(size.width, ...lines.map((line, place) => widthOf(line, place ? "row" : "name"))) + 2 * MARGIN;
  const height = top + size.height + MARGIN;
  copy.setAttribute("transform", `translate(${MARGIN} ${top})`);
  const picture = svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": fontFamily },
    svg("rect", { width, height, fill: backgroundColor }),
    lines.map((line, place) => {
      const font = { "font-size": place ? 12 : 13, "font-weight": place ? 400 : 600 };
      return svg("text", { x: MARGIN, y: MARGIN - 12 + place * LINE, fill: color, ...font }, line);
    }),
    copy,
  );
  // XML has no way to write most control characters.
  const text = new XMLSerializer().serializeToString(picture).replace(/\p{Cc}/gu, " ");
  const href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  html("a", { href, download: "lineage.svg" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
