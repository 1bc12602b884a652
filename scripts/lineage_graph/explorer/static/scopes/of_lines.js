// A scope that consists of given lines.

import { add, grouped, unique } from "explorer/lists.js";

/** @import {Graph} from "explorer/graph.js" */

const MOST_ROWS = 5;

/**
 * @param {Graph} graph
 * @param {number[]} starts assets or columns
 * @param {Partial<Record<Direction, Line[]>>} lines
 * @param {Partial<Scope>} settings
 * @param {number[]} [columns] to show although no line touches them
 * @returns {Scope}
 */
export function scopeOfLines(graph, starts, { up = [], down = [] }, settings, columns = []) {
  const isDrawn = (/** @type {Line} */ { from, to }) => graph.assetOf(from) !== graph.assetOf(to);
  const byAsset = {
    up: grouped(up.filter(isDrawn), ({ to }) => graph.assetOf(to)),
    down: grouped(down.filter(isDrawn), ({ from }) => graph.assetOf(from)),
  };
  /** @type {Map<number, number[]>} */
  const rows = new Map();
  for (const node of unique([...starts, ...[...up, ...down].flatMap(({ from, to }) => [from, to]), ...columns])) {
    if (graph.isColumn(node)) add(rows, graph.assetOf(node), node);
  }
  /** @type {Scope["linesOn"]} */
  const linesOn = (direction, asset) => byAsset[direction].get(asset) ?? [];
  return {
    roots: unique(starts.map((node) => graph.assetOf(node))),
    steps: { up: Infinity, down: Infinity },
    marks: new Map(),
    isPicking: false,
    linesOn,
    rowsOf(assets) {
      const most = assets.length > 30 ? 2 : MOST_ROWS;
      return new Map(
        assets.map((asset) => [asset, (rows.get(asset) ?? []).slice(0, most).sort((one, other) => one - other)]),
      );
    },
    linesAmong: (shown) => [...shown.keys()].flatMap((asset) => [...linesOn("up", asset), ...linesOn("down", asset)]),
    ...settings,
  };
}
