// A scope that consists of given lines.

import { add, grouped, unique } from "explorer/lists.js";

/** @import {Graph} from "explorer/graph.js" */

const MOST_ROWS = 5;
const CROWD = 24;

/**
 * @param {Graph} graph
 * @param {number[]} starts assets or columns
 * @param {Partial<Record<Direction, Line[]>>} lines
 * @param {Partial<Scope>} settings
 * @returns {Scope}
 */
export function scopeOfLines(graph, starts, { up = [], down = [] }, settings) {
  const isDrawn = (/** @type {Line} */ { from, to }) => graph.assetOf(from) !== graph.assetOf(to);
  const byAsset = {
    up: grouped(up.filter(isDrawn), ({ to }) => graph.assetOf(to)),
    down: grouped(down.filter(isDrawn), ({ from }) => graph.assetOf(from)),
  };
  /** @type {Map<number, number[]>} */
  const rows = new Map();
  for (const node of unique([...starts, ...[...up, ...down].flatMap(({ from, to }) => [from, to])])) {
    if (graph.isColumn(node)) add(rows, graph.assetOf(node), node);
  }
  /** @type {Scope["linesOn"]} */
  const linesOn = (direction, asset) => byAsset[direction].get(asset) ?? [];
  const roots = unique(starts.map((node) => graph.assetOf(node)));
  return {
    roots,
    steps: { up: Infinity, down: Infinity },
    marks: new Map(),
    isPicking: false,
    linesOn,
    rowsOf(assets) {
      // In a crowd of cards, verdicts matter more than columns.
      const inCrowd = settings.marks ? 0 : 2;
      const most = (/** @type {number} */ asset) =>
        assets.length > CROWD && !roots.includes(asset) ? inCrowd : MOST_ROWS;
      return new Map(
        assets.map((asset) => [asset, (rows.get(asset) ?? []).slice(0, most(asset)).sort((one, other) => one - other)]),
      );
    },
    linesAmong: (shown) => [...shown.keys()].flatMap((asset) => [...linesOn("up", asset), ...linesOn("down", asset)]),
    ...settings,
  };
}
