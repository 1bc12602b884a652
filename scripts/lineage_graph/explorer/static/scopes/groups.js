// All that carries a tag, or that a person is named for.

import { scopeOfLines } from "explorer/scopes/of_lines.js";

/** @import {Graph} from "explorer/graph.js" */

/** @param {Graph} graph @param {string} tag @param {SiteData["tags"][string]} carriers */
export function tagged(graph, tag, carriers) {
  const origins = carriers.flatMap(([node, previous]) => (previous === null ? node : []));
  const hasTaggedColumn = new Set(carriers.flatMap(([node]) => (graph.isColumn(node) ? graph.assetOf(node) : [])));
  /** @type {Map<number, Mark>} */
  const marks = new Map();
  /** @type {Line[]} */
  const lines = [];
  for (const [node, previous, isGuess] of carriers) {
    const mark =
      previous === null
        ? { words: `Tagged ${tag}`, style: "root", rank: 0 }
        : isGuess
          ? { words: `May carry ${tag}`, style: "doubted", rank: 2 }
          : { words: `Carries ${tag}`, style: "differs", rank: 1 };
    const asset = graph.assetOf(node);
    if (mark.rank < (marks.get(asset)?.rank ?? 3)) marks.set(asset, mark);
    const kind = { edge_type: "value", detail: null, evidence: isGuess ? "inferred" : null, is_opaque: false };
    if (previous !== null && !graph.isTest(node) && !hasTaggedColumn.has(node))
      lines.push({ from: previous, to: node, kind });
  }
  return scopeOfLines(graph, origins, { down: lines }, { marks, isPicking: true });
}

/** @param {Graph} graph @param {number[]} assets */
export function owned(graph, assets) {
  const shown = new Set(assets.filter((asset) => !graph.isTest(asset)));
  const lines = [...shown].flatMap((asset) => graph.linesOn("down", asset)).filter(({ to }) => shown.has(to));
  return scopeOfLines(graph, [...shown], { down: lines }, {});
}
