// The wires between cards.

import { grouped } from "explorer/lists.js";
import { ROW } from "explorer/picture/cards.js";

/** @import {Card} from "explorer/picture/cards.js" */
/** @import {Fans, Fold} from "explorer/picture/fans.js" */
/**
 * @typedef {{card: Card, y: number, key: string}} Port
 * @typedef {{from: Port, to: Port, kind: EdgeKind, isGuess: boolean, points: [number, number][]}} Wire
 */

const FEW_CARDS = 30;

/** @param {Fans} fans @param {Map<number | Fold, Card>} cards */
export function wiresBetween(fans, cards) {
  const { graph, scope, view } = fans;
  const rows = new Map(
    Array.from(fans.shown, (asset) => [asset, (cards.get(asset)?.rows ?? []).map(({ node }) => node)]),
  );
  const isShown = (/** @type {Line} */ { from, to }) => rows.has(graph.assetOf(from)) && rows.has(graph.assetOf(to));
  const portOf = (/** @type {number} */ node) => {
    const asset = graph.assetOf(node);
    const card = /** @type {Card} */ (cards.get(fans.foldOf.get(asset) ?? asset));
    const row = card.rows.find((each) => each.node === node);
    if (row) return { card, y: row.y + ROW / 2, key: row.id };
    if (graph.isColumn(node) && card.footer) return { card, y: card.height - 4 - ROW / 2, key: `footer ${card.key}` };
    return headPort(card);
  };
  const all = scope.linesAmong(rows).filter(isShown);
  const roots = new Set(scope.roots);
  const isStep = (/** @type {Line} */ line) =>
    fans.steps.has(fans.pairOf(line)) || (roots.has(graph.assetOf(line.from)) && roots.has(graph.assetOf(line.to)));
  const [whole, shortest] = [all, all.filter(isStep)].map((lines) => wiresOf([...lines, ...fans.foldLines], portOf));
  // A picture that had to be folded would be a tangle with all its lines.
  const leftOut = fans.foldOf.size || cards.size > FEW_CARDS ? whole.length - shortest.length : 0;
  return { wires: leftOut && !view.lines ? shortest : whole, leftOut };
}

/**
 * One wire for each pair of ports, where a fact beats a guess. Cards that a row's wire joins need no other.
 * @param {Line[]} lines @param {(node: number) => Port} portOf @returns {Wire[]}
 */
function wiresOf(lines, portOf) {
  const wires = lines
    .map(({ from, to, kind }) => ({
      from: portOf(from),
      to: portOf(to),
      kind,
      isGuess: kind.evidence === "inferred",
      points: [],
    }))
    .filter(({ from, to }) => from.card !== to.card);
  const isOfRow = (/** @type {Wire} */ { from, to }) => from.key !== from.card.key || to.key !== to.card.key;
  return [...grouped(wires, ({ from, to }) => `${from.card.key}\n${to.card.key}`).values()].flatMap((between) => {
    const kept = between.some(isOfRow) ? between.filter(isOfRow) : between;
    const alike = grouped(kept, ({ from, to }) => `${from.key}\n${to.key}`).values();
    return Array.from(alike, (each) => each.find(({ isGuess }) => !isGuess) ?? each[0]);
  });
}

/** @param {Card} card @returns {Port} */
export function headPort(card) {
  return { card, y: Math.min(card.headHeight / 2, 32), key: card.key };
}
