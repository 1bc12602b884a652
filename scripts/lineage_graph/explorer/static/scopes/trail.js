// A column, traced to its ends.

import { farEnd } from "explorer/graph.js";
import { unique } from "explorer/lists.js";
import { scopeOfLines } from "explorer/scopes/of_lines.js";

/** @import {Graph} from "explorer/graph.js" */

/** Also the assets that it passes in each direction. @param {Graph} graph @param {number} column */
export function trail(graph, column) {
  const lines = { up: trailLines(graph, column, "up"), down: trailLines(graph, column, "down") };
  /** The column's own first. @param {Direction} direction */
  const assetsOn = (direction) =>
    unique([column, ...lines[direction].map((line) => farEnd(direction, line))].map((node) => graph.assetOf(node)));
  return { scope: scopeOfLines(graph, [column], lines, { focus: column }), up: assetsOn("up"), down: assetsOn("down") };
}

/**
 * Follows values, nearest first. Where an asset's columns are not known, the trail goes on from asset to asset.
 * @param {Graph} graph @param {number} column @param {Direction} direction
 */
export function trailLines(graph, column, direction) {
  const reached = new Set([column]);
  /** @type {Line[]} */
  const lines = [];
  for (const node of reached) {
    const known = graph.isColumn(node) ? graph.linesOn(direction, node) : [];
    for (const line of [...known, ...unknownLines(graph, node, direction, known)]) {
      const far = farEnd(direction, line);
      if (graph.isTest(far)) continue;
      lines.push(line);
      if (line.kind.edge_type !== "rows" && line.kind.edge_type !== "required") reached.add(far);
    }
  }
  return lines;
}

/**
 * A reader that does not say which columns it uses may use this one, and a column with no known input may come from it.
 * @param {Graph} graph @param {number} node @param {Direction} direction @param {Line[]} known
 * @returns {Line[]}
 */
function unknownLines(graph, node, direction, known) {
  const between = graph
    .linesOn(direction, graph.assetOf(node))
    .filter((line) => !graph.isColumn(farEnd(direction, line)));
  if (!graph.isColumn(node)) return between;
  if (direction === "up" && known.length) return [];
  return between
    .filter(({ kind }) => kind.is_opaque)
    .map((line) => ({
      ...line,
      [direction === "up" ? "to" : "from"]: node,
      kind: { ...line.kind, evidence: "inferred" },
    }));
}
