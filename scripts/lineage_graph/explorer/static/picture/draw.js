// Cards and wires as SVG. Whatever can be clicked is a link, and so can be reached by keyboard.

import { svg } from "explorer/dom.js";
import { NAME_LINE, PADDING, ROW } from "explorer/picture/cards.js";
import { DIRECTIONS } from "explorer/picture/fans.js";
import { fitted, widthOf } from "explorer/picture/text.js";
import { spaced } from "explorer/words.js";

/** @import {Action, Card, Row} from "explorer/picture/cards.js" */
/** @import {Wire} from "explorer/picture/wires.js" */

const LEFT = PADDING + 2;
/** @type {Record<string, string | undefined>} */
const WIRE_WORDS = {
  value: "gives its value",
  result: "is shown or used",
  rows: "decides the rows",
  required: "is needed",
  depends_on: "is read",
};

/** @param {Card[]} cards @param {Wire[]} wires @param {number | undefined} focus */
export function drawn(cards, wires, focus) {
  const inReadingOrder = [...cards].sort((one, other) => one.x - other.x || one.y - other.y);
  return [
    svg("g", { "aria-hidden": "true" }, wires.map(wirePath)),
    inReadingOrder.map((card) => cardGroup(card, focus)),
  ];
}

/** @param {Wire} wire */
function wirePath({ from, to, kind, isGuess, points }) {
  const course = points.map(([x, y], place) => {
    if (place % 2 === 0) return `${place ? "L" : "M"}${x} ${y}`;
    const [lastX, lastY] = points[place - 1];
    const middle = (lastX + x) / 2;
    return `C${middle} ${lastY} ${middle} ${y} ${x} ${y}`;
  });
  const isBackward = from.card.x > to.card.x;
  const [x, y] = points[0];
  const arrow = isBackward ? `M${x + 8} ${y - 5}L${x} ${y}L${x + 8} ${y + 5}` : "";
  const carries = kind.edge_type === "value" || kind.edge_type === "result";
  const style = carries ? "value" : kind.edge_type === "rows" ? "rows" : "reads";
  const how = [
    kind.is_opaque && isGuess ? "its columns are not known" : kind.detail,
    isGuess ? "a guess" : kind.evidence,
  ];
  const title = [WIRE_WORDS[kind.edge_type] ?? spaced(kind.edge_type), ...how, isBackward && "leads back, in a cycle"];
  const attributes = { class: `wire ${style} ${isGuess ? "guess" : ""}`, "data-from": from.key, "data-to": to.key };
  return svg(
    "path",
    { ...attributes, d: course.join("") + arrow },
    svg("title", {}, title.filter(Boolean).join(" · ")),
  );
}

/** @param {Card} card @param {number | undefined} focus */
function cardGroup(card, focus) {
  const { width, height, headHeight, mark, footer, rows } = card;
  const room = width - LEFT - PADDING;
  const top = (card.nameLines.length - 1) * NAME_LINE;
  const words = mark && fitted(mark.words, "mark", room - 14);
  const label = [card.name, mark?.words, card.note].filter(Boolean).join(", ");
  return svg(
    "g",
    { class: `card ${card.classes}`, transform: `translate(${card.x} ${card.y})`, "data-card": card.key },
    svg("rect", { class: "box", width, height, rx: 8 }),
    svg("rect", { class: "stripe", x: 5, y: 10, width: 3, height: 26 + top, rx: 1.5 }),
    svg(
      "a",
      { href: card.href, "aria-label": label, "data-key": card.key, "data-port": card.key },
      svg("title", {}, card.name),
      svg("rect", { class: "hit", width, height: headHeight, rx: 8 }),
      card.nameLines.map((line, place) =>
        svg("text", { class: "name", x: LEFT, y: 20 + place * NAME_LINE }, fitted(line, "name", room)),
      ),
      svg("text", { class: "note", x: LEFT, y: 36 + top }, fitted(card.note, "note", room)),
      words && [
        svg("rect", { class: "pill", x: LEFT, y: 43 + top, width: widthOf(words, "mark") + 14, height: 18, rx: 9 }),
        svg("text", { class: "mark", x: LEFT + 7, y: 56 + top }, words),
      ],
    ),
    height > headHeight && svg("path", { class: "rule", d: `M1 ${headHeight}H${width - 1}` }),
    rows.map((row) => rowLink(row, width, row.node === focus)),
    footer &&
      actionLink(footer, `footer ${card.key}`, "footer", [
        svg("rect", { class: "hit", x: 3, y: height - ROW - 4, width: width - 6, height: ROW, rx: 5 }),
        svg("text", { class: "note", x: LEFT, y: height - 11 }, footer.text),
      ]),
    DIRECTIONS.map((direction) => handleLink(card, direction)),
  );
}

/** @param {Row} row @param {number} width @param {boolean} isFocus */
function rowLink(row, width, isFocus) {
  const room = width - LEFT - PADDING;
  const spare = room - widthOf(row.name, "row") - 8;
  const note = row.isTagged
    ? fitted(row.note, "note", Math.max(spare, 60))
    : widthOf(row.note, "note") <= spare
      ? row.note
      : "";
  const attributes = { class: isFocus && "focus", "data-key": row.id, "data-port": row.id };
  return svg(
    "a",
    { ...attributes, href: row.href, "aria-label": `column ${row.name}` },
    svg("title", {}, row.name),
    svg("rect", { class: "hit", x: 3, y: row.y, width: width - 6, height: ROW, rx: 5 }),
    svg(
      "text",
      { class: "row", x: LEFT, y: row.y + 15 },
      fitted(row.name, "row", room - (note ? widthOf(note, "note") + 8 : 0)),
    ),
    note && svg("text", { class: `note end ${row.isTagged ? "tag" : ""}`, x: width - PADDING, y: row.y + 15 }, note),
  );
}

/** @param {Card} card @param {Direction} direction */
function handleLink(card, direction) {
  const handle = card.handles[direction];
  if (!handle) return undefined;
  const width = Math.max(widthOf(handle.text, "mark") + 10, 24);
  const x = direction === "up" ? -width - 3 : card.width + 3;
  return actionLink(handle, `${direction} ${card.key}`, "handle", [
    svg("rect", { class: "hit", x, y: 0, width, height: 20, rx: 10 }),
    svg("text", { class: "mark", x: x + width / 2, y: 14 }, handle.text),
  ]);
}

/** @param {Action} action @param {string} key @param {string} style @param {Child} content */
function actionLink({ href, label }, key, style, content) {
  return svg("a", { class: style, href, "aria-label": label, "data-key": key }, svg("title", {}, label), content);
}
