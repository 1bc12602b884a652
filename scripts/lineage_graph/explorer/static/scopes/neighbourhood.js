// An asset and what lies around it.

import { farEnd } from "explorer/graph.js";

/** @import {Graph} from "explorer/graph.js" */

const ROWS_OF_ROOT = 12;
const ROWS_IN_ALL = 30;

/** @param {Graph} graph @param {number} root @returns {Scope} */
export function neighbourhood(graph, root) {
  /** @type {Scope["linesOn"]} */
  const linesOn = (direction, asset) =>
    graph.linesOn(direction, asset).filter((line) => {
      const other = farEnd(direction, line);
      return !graph.isColumn(other) && other !== asset && (other === root || !graph.isTest(other));
    });
  return {
    roots: [root],
    focus: root,
    steps: { up: 1, down: 1 },
    marks: new Map(),
    isPicking: false,
    linesOn,
    rowsOf: (assets) => linkedRows(graph, root, assets),
    linesAmong(rows) {
      const columns = new Set([...rows.values()].flat());
      const isShown = (/** @type {Line} */ { to, kind }) =>
        kind.edge_type === "value" ? columns.has(to) : kind.edge_type === "result";
      // A column of the root never looks unconnected because its neighbours are folded.
      const toFolded = (/** @type {Direction} */ direction, /** @type {number} */ column) => {
        const ends = graph
          .linesOn(direction, column)
          .filter((line) => line.kind.edge_type === "value" && rows.has(graph.assetOf(farEnd(direction, line))));
        return ends.some((line) => columns.has(farEnd(direction, line))) ? [] : ends.slice(0, 1);
      };
      return [
        ...[...columns].flatMap((column) => graph.linesOn("down", column).filter(isShown)),
        ...(rows.get(root) ?? []).flatMap((column) => [...toFolded("up", column), ...toFolded("down", column)]),
        ...[...rows.keys()].flatMap((asset) => linesOn("down", asset)),
      ];
    },
  };
}

/**
 * The root's first columns, and those that are joined to them, while there is room.
 * @param {Graph} graph @param {number} root @param {number[]} assets nearest first
 */
function linkedRows(graph, root, assets) {
  const most = Math.min(Math.floor(ROWS_IN_ALL / Math.max(assets.length - 1, 1)), 8);
  const own = graph.columnsOf(root);
  const rows = new Map([[root, own.length > ROWS_OF_ROOT + 1 ? own.slice(0, ROWS_OF_ROOT) : own]]);
  const shown = new Set(rows.get(root));
  const isLinked = (/** @type {number} */ column) =>
    graph.linesOn("up", column).some(({ from }) => shown.has(from)) ||
    graph.linesOn("down", column).some(({ to }) => shown.has(to));
  for (const asset of assets.filter((asset) => asset !== root)) {
    const linked = most > 1 ? graph.columnsOf(asset).filter(isLinked).slice(0, most) : [];
    rows.set(asset, linked);
    for (const column of linked) shown.add(column);
  }
  return rows;
}
