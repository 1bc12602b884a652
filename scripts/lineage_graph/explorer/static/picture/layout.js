// Gives each card its place and each wire its course. A wire passes a layer in a lane of its own, never behind a card.

import { add, sortedBy } from "explorer/lists.js";
import { layersOf } from "explorer/picture/layers.js";

/** @import {Card} from "explorer/picture/cards.js" */
/** @import {Wire} from "explorer/picture/wires.js" */
/**
 * A card or a lane. Each tie is to a slot of the next or the last layer, from an offset here to one there.
 * @typedef {{card?: Card, height: number, y: number, left: Tie[], right: Tie[]}} Slot
 * @typedef {{slot: Slot, here: number, there: number}} Tie
 */

const GAPS = { cards: 16, lanes: 5, mixed: 12, layers: 56, handles: 96 };
const ROUNDS = 6;

/** @param {Card[]} cards @param {Wire[]} wires */
export function layOut(cards, wires) {
  const layerOf = layersOf(cards, wires);
  /** @type {Map<number, Slot[]>} */
  const byLayer = new Map();
  /** @type {Map<Card | string, Slot>} */
  const slots = new Map();
  /** @param {Card | string} key @param {number} layer */
  const slotAt = (key, layer) => {
    const card = typeof key === "string" ? undefined : key;
    const slot = slots.get(key) ?? { card, height: card?.height ?? 0, y: 0, left: [], right: [] };
    if (!slots.has(key)) add(byLayer, layer, slot);
    slots.set(key, slot);
    return slot;
  };
  for (const card of cards) slotAt(card, layerOf(card));

  const courses = wires.map((wire) => {
    const [left, right] = sortedBy([wire.from, wire.to], ({ card }) => [layerOf(card)]);
    const [first, last] = [layerOf(left.card), layerOf(right.card)];
    const stops = [{ slot: slotAt(left.card, first), offset: left.y }];
    // Wires from one port share their lanes, if they look alike.
    for (let layer = first + 1; layer < last; layer++) {
      stops.push({
        slot: slotAt(`${layer} ${wire.isGuess} ${wire.kind.edge_type === "rows"} ${left.key}`, layer),
        offset: 0,
      });
    }
    stops.push({ slot: slotAt(right.card, last), offset: right.y });
    stops.slice(1).forEach((stop, place) => tie(stops[place], stop));
    return { wire, first, stops };
  });

  const layers = Array.from({ length: Math.max(-1, ...byLayer.keys()) + 1 }, (_, layer) => byLayer.get(layer) ?? []);
  arrange(layers);
  const spans = placeCards(layers);
  for (const { wire, first, stops } of courses) {
    wire.points = stops
      .flatMap(({ slot, offset }, place) =>
        spans[first + place].map((x) => /** @type {[number, number]} */ ([x, slot.y + offset])),
      )
      .slice(1, -1);
  }
  const height = [...slots.values()].reduce((most, slot) => Math.max(most, slot.y + slot.height), 0);
  return { width: spans.at(-1)?.[1] ?? 0, height };
}

/** @param {{slot: Slot, offset: number}} left @param {{slot: Slot, offset: number}} right */
function tie(left, right) {
  if (
    left.slot.right.some(
      ({ slot, here, there }) => slot === right.slot && here === left.offset && there === right.offset,
    )
  )
    return;
  left.slot.right.push({ slot: right.slot, here: left.offset, there: right.offset });
  right.slot.left.push({ slot: left.slot, here: right.offset, there: left.offset });
}

/** Sweeps to and fro, each time sorting a layer by where its wires pull. @param {Slot[][]} layers */
function arrange(layers) {
  for (const layer of layers) stack(layer, () => 0);
  for (let round = 0; round < ROUNDS; round++) {
    for (const side of /** @type {const} */ (["right", "left"])) {
      for (const layer of side === "left" ? layers : [...layers].reverse()) {
        const wishes = new Map(layer.map((slot) => [slot, wishOf(slot, slot[side])]));
        const wish = (/** @type {Slot} */ slot) => wishes.get(slot) ?? 0;
        layer.sort((one, other) => wish(one) + one.height / 2 - wish(other) - other.height / 2);
        stack(layer, wish);
      }
    }
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const layer of layers) stack(layer, (slot) => wishOf(slot, [...slot.left, ...slot.right]));
  }
  const top = layers.flat().reduce((least, slot) => Math.min(least, slot.y), Infinity);
  for (const slot of layers.flat()) slot.y = Math.round(slot.y - top);
}

/** Where a slot's wires would be most level. @param {Slot} slot @param {Tie[]} ties */
function wishOf(slot, ties) {
  return ties.length ? ties.reduce((sum, tie) => sum + tie.slot.y + tie.there - tie.here, 0) / ties.length : slot.y;
}

/**
 * As near to their wishes as their order allows: slots that would overlap move as one block, to their mean wish.
 * @param {Slot[]} layer @param {(slot: Slot) => number} wish
 */
function stack(layer, wish) {
  /** @type {{sum: number, count: number}[]} */
  const blocks = [];
  let bottom = 0;
  const offsets = layer.map((slot, place) => {
    const above = layer[place - 1];
    const offset =
      bottom + (!above ? 0 : above.card && slot.card ? GAPS.cards : above.card || slot.card ? GAPS.mixed : GAPS.lanes);
    bottom = offset + slot.height;
    const block = { sum: wish(slot) - offset, count: 1 };
    for (let last; (last = blocks.at(-1)) && last.sum / last.count > block.sum / block.count; blocks.pop()) {
      block.sum += last.sum;
      block.count += last.count;
    }
    blocks.push(block);
    return offset;
  });
  const tops = blocks.flatMap(({ sum, count }) => Array(count).fill(sum / count));
  layer.forEach((slot, place) => (slot.y = tops[place] + offsets[place]));
}

/** The cards of a layer are equally wide. Gives each layer's left and right edge. @param {Slot[][]} layers */
function placeCards(layers) {
  let x = 0;
  return layers.map((layer, place) => {
    const width = Math.max(0, ...layer.flatMap(({ card }) => card?.width ?? []));
    for (const { card, y } of layer) if (card) Object.assign(card, { x, y, width });
    const span = [x, x + width];
    const hasHandles =
      layer.some(({ card }) => card?.handles.down) || layers[place + 1]?.some(({ card }) => card?.handles.up);
    const ties = layer.flatMap((slot) => slot.right.map((tie) => Math.abs(slot.y + tie.here - tie.slot.y - tie.there)));
    const steepest = ties.reduce((most, rise) => Math.max(most, rise), 0);
    x += width + Math.round((hasHandles ? GAPS.handles : GAPS.layers) + Math.min(steepest / 12, 60));
    return span;
  });
}
