// Text is measured before it is drawn, so that each label fits its place.

import { sortedBy } from "explorer/lists.js";

const FAMILY = getComputedStyle(document.body).fontFamily;
const pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** Each is also a class in picture.css. */
const FONTS = { name: "600 13px", note: "400 11px", mark: "600 11px", row: "400 12px" };

/** @typedef {keyof typeof FONTS} Font */

/** @param {string} text @param {Font} font */
export function widthOf(text, font) {
  pen.font = `${FONTS[font]} ${FAMILY}`;
  return Math.ceil(pen.measureText(text).width * 1.02);
}

/** A long name on two lines, broken between words, and if it can be after a prefix. @param {string} name @param {number} width */
export function wrapped(name, width) {
  if (widthOf(name, "name") <= width) return [name];
  const halves = Array.from(name.matchAll(/[_.\s/]+(?=.)/g), (gap) => {
    const lines = [name.slice(0, gap.index + gap[0].length), name.slice(gap.index + gap[0].length)];
    const widest = Math.max(...lines.map((line) => widthOf(line, "name")));
    return { lines, cost: gap[0] === "__" && widest <= width * 1.1 ? 0 : widest };
  });
  return sortedBy(halves, ({ cost }) => [cost])[0]?.lines ?? [name];
}

/** Long names often differ only at their ends, so the middle goes. @param {string} text @param {Font} font @param {number} width */
export function fitted(text, font, width) {
  const letters = [...text.replace(/\s+/g, " ")];
  let shown = letters.join("");
  for (let kept = Math.min(letters.length, 100); kept > 0 && widthOf(shown, font) > width; kept--) {
    const tail = Math.floor((kept * 3) / 5);
    shown = `${letters.slice(0, kept - tail - 1).join("")}…${letters.slice(letters.length - tail).join("")}`;
  }
  return shown;
}
