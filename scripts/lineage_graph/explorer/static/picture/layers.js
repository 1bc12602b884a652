// Puts each card in a layer, so that every wire leads to the right, but for one wire of each cycle.

import { grouped, unique } from "explorer/lists.js";

/** @import {Card} from "explorer/picture/cards.js" */
/** @import {Wire} from "explorer/picture/wires.js" */

/** @param {Card[]} cards @param {Wire[]} wires @returns {(card: Card) => number} */
export function layersOf(cards, wires) {
  const order = upstreamFirst(cards, wires);
  const places = new Map(order.map((card, place) => [card, place]));
  const pairs = wires.map(({ from, to }) =>
    [from.card, to.card].sort((one, other) => Number(places.get(one)) - Number(places.get(other))),
  );
  const before = grouped(pairs, ([, right]) => right);
  const after = grouped(pairs, ([left]) => left);
  /** @type {Map<Card, number>} */
  const layers = new Map();
  const layerOf = (/** @type {Card} */ card) => layers.get(card) ?? 0;
  const inputs = (/** @type {Card} */ card) => unique((before.get(card) ?? []).map(([left]) => left));
  for (const card of order) layers.set(card, Math.max(-1, ...inputs(card).map(layerOf)) + 1);
  // A card moves up to its readers where that shortens more wires than it lengthens.
  for (const card of order.reverse()) {
    const readers = unique((after.get(card) ?? []).map(([, right]) => right));
    if (readers.length > inputs(card).length) layers.set(card, Math.min(...readers.map(layerOf)) - 1);
  }
  return layerOf;
}

/** @param {Card[]} cards @param {Wire[]} wires */
function upstreamFirst(cards, wires) {
  const out = grouped(wires, ({ from }) => from.card);
  const seen = new Set();
  /** @type {Card[]} */
  const finished = [];
  const visit = (/** @type {Card} */ card) => {
    if (seen.has(card)) return;
    seen.add(card);
    for (const { to } of out.get(card) ?? []) visit(to.card);
    finished.push(card);
  };
  cards.forEach(visit);
  return finished.reverse();
}
