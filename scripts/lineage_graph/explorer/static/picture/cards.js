// What each card says, and how large it is.

import { addressOf } from "explorer/address.js";
import { unique } from "explorer/lists.js";
import { DIRECTIONS } from "explorer/picture/fans.js";
import { widthOf, wrapped } from "explorer/picture/text.js";
import { counted, spaced } from "explorer/words.js";

/** @import {Fans, Fold} from "explorer/picture/fans.js" */
/**
 * @typedef {{text: string, href: string, label: string}} Action
 * @typedef {{node: number, id: string, name: string, note: string, isTagged: boolean, href: string, y: number}} Row
 * @typedef {object} Card
 * @property {string} key
 * @property {string} name
 * @property {string[]} nameLines
 * @property {string} note
 * @property {string} href
 * @property {string} classes
 * @property {Mark} [mark]
 * @property {Row[]} rows
 * @property {Action} [footer]
 * @property {Partial<Record<Direction, Action>>} handles
 * @property {number} width
 * @property {number} height
 * @property {number} headHeight
 * @property {number} x
 * @property {number} y
 * @typedef {(node: number) => string[]} TagsOf
 */

export const PADDING = 12;
export const ROW = 22;
const HEAD = 46;
const MARK = 22;
export const NAME_LINE = 16;
const WIDTHS = { least: 150, name: 200, most: 280 };

/** @param {Fans} fans @param {TagsOf} tagsOf */
export function cardsOf(fans, tagsOf) {
  const { graph, scope, view } = fans;
  const usual = scope.rowsOf([...fans.shown]);
  const rows = new Map(
    Array.from(usual, ([asset, own]) => [asset, view.wide.includes(graph.idOf(asset)) ? graph.columnsOf(asset) : own]),
  );
  /** @type {Map<number | Fold, Card>} */
  const cards = new Map();
  for (const [asset, columns] of rows) cards.set(asset, assetCard(fans, asset, columns, tagsOf));
  for (const fold of new Set(fans.foldOf.values())) cards.set(fold, foldCard(fans, fold));

  return cards;
}

/** @param {Fans} fans @param {number} asset @param {number[]} columns @param {TagsOf} tagsOf */
function assetCard(fans, asset, columns, tagsOf) {
  const { graph, scope, view } = fans;
  const id = graph.idOf(asset);
  const { kind, criticality, state, node_type } = graph.assets;
  const level = graph.levelOf(asset) <= 2 && criticality[asset];
  const facts = unique([state[asset], graph.typeOf(asset), kind[asset] && spaced(kind[asset]), level]).filter(Boolean);
  const mark = scope.marks.get(asset);
  const nameLines = wrapped(graph.nameOf(asset), WIDTHS.name);
  const headHeight = HEAD + (nameLines.length - 1) * NAME_LINE + (mark ? MARK : 0);
  const rows = columns.map((node, place) => {
    const tags = tagsOf(node);
    const note =
      tags.join(", ") || (scope.marks.size ? "" : graph.ofColumn(node, "data_type").toLowerCase().replace(/\(.*/s, ""));
    const href = addressOf(scope.isPicking ? { ...view, pick: id } : { node: graph.idOf(node) });
    const name = graph.ofColumn(node, "name");
    return { node, id: graph.idOf(node), name, note, isTagged: tags.length > 0, href, y: headHeight + 3 + place * ROW };
  });
  const isPicked = fans.picked !== undefined && graph.assetOf(fans.picked) === asset;
  const isFocus = scope.focus !== undefined && graph.assetOf(scope.focus) === asset;
  return sized({
    key: id,
    name: graph.nameOf(asset),
    nameLines,
    note: facts.join(" · "),
    href: addressOf(scope.isPicking ? { ...view, pick: isPicked ? undefined : id } : { node: id }),
    classes: `${familyOf(node_type[asset])} ${mark?.style ?? ""} ${isFocus ? "focus" : ""} ${isPicked ? "picked" : ""}`,
    mark,
    rows,
    footer: footerOf(fans, asset, rows.length),
    handles: handlesOf(fans, asset),
    headHeight,
  });
}

/** @param {string | null} type */
function familyOf(type) {
  if (["source", "seed", "external", "dataset"].includes(type ?? "")) return "input";
  if (["model", "snapshot", "table", "view", null].includes(type)) return "table";
  return type === "job" ? "job" : "use";
}

/** @param {Fans} fans @param {number} asset @param {number} shown @returns {Action | undefined} */
function footerOf({ graph, view, scope }, asset, shown) {
  const id = graph.idOf(asset);
  const hidden = graph.data.column_counts[asset] - shown;
  if (view.wide.includes(id)) {
    const href = addressOf({ ...view, wide: view.wide.filter((each) => each !== id) });
    return { text: "Fewer columns", href, label: `Show fewer columns of ${graph.nameOf(asset)}` };
  }
  if (!hidden || (scope.marks.size && !shown)) return undefined;
  const text = counted(hidden, shown ? "more column" : "column");
  return {
    text,
    href: addressOf({ ...view, wide: [...view.wide, id] }),
    label: `Show ${text} of ${graph.nameOf(asset)}`,
  };
}

/** @param {Fans} fans @param {number} asset */
function handlesOf(fans, asset) {
  const { graph, view } = fans;
  /** @type {Card["handles"]} */
  const handles = {};
  for (const direction of DIRECTIONS) {
    const key = `${direction}:${graph.idOf(asset)}`;
    const where = `${direction}stream of ${graph.nameOf(asset)}`;
    const count = fans.beyond(direction, asset).size;
    if (view.grow.includes(key)) {
      const href = addressOf({ ...view, grow: view.grow.filter((each) => each !== key) });
      handles[direction] = { text: "−", href, label: `Hide what is ${where}` };
    } else if (count) {
      const href = addressOf({ ...view, grow: [...view.grow, key] });
      handles[direction] = { text: `+${count}`, href, label: `Show ${counted(count, "asset")} ${where}` };
    }
  }
  return handles;
}

/** Its assets are worst first, so it has the mark of its first. @param {Fans} fans @param {Fold} fold */
function foldCard({ graph, scope, view }, fold) {
  const worst = scope.marks.get(fold.assets[0]);
  const alike = fold.assets.filter((asset) => scope.marks.get(asset)?.rank === worst?.rank).length;
  const types = unique(fold.assets.map((asset) => graph.typeOf(asset)));
  const mark = worst && { ...worst, words: `${worst.words.split(",")[0]}: ${alike.toLocaleString("en")}` };
  const name = counted(
    fold.assets.length,
    `more ${types.length === 1 && !types[0].endsWith("y") ? types[0] : "asset"}`,
  );
  const href = addressOf({ ...view, more: [...view.more, fold.key] });
  return looseCard({ key: `fold:${fold.key}`, name, note: "Show more", href, mark }, "fold");
}

/** One that is no asset's. @param {Pick<Card, "key" | "name" | "note" | "href" | "mark">} card @param {string} style */
export function looseCard(card, style) {
  const headHeight = HEAD + (card.mark ? MARK : 0);
  const classes = `${style} ${card.mark?.style ?? ""}`;
  return sized({ ...card, nameLines: [card.name], classes, rows: [], handles: {}, headHeight });
}

/** @param {Omit<Card, "width" | "height" | "x" | "y">} card @returns {Card} */
function sized(card) {
  const widest = card.rows.reduce(
    (most, row) => Math.max(most, widthOf(row.name, "row") + widthOf(row.note, "note") + PADDING),
    Math.max(
      ...card.nameLines.map((line) => widthOf(line, "name")),
      widthOf(card.note, "note"),
      widthOf(card.mark?.words ?? "", "mark") + 16,
    ),
  );
  const lines = card.rows.length + (card.footer ? 1 : 0);
  const width = Math.min(Math.max(widest + 2 * PADDING + 4, WIDTHS.least), WIDTHS.most);
  return { ...card, width, height: card.headHeight + (lines && lines * ROW + 7), x: 0, y: 0 };
}
