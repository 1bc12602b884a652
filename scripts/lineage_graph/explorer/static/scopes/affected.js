// What an answer says is affected, each asset with its verdict.

import { scopeOfLines } from "explorer/scopes/of_lines.js";
import { trailLines } from "explorer/scopes/trail.js";
import { isDoubt, verdictWords } from "explorer/words.js";

/** @import {Graph} from "explorer/graph.js" */

/** @param {Graph} graph @param {number} column @param {Answer} answer @param {string} words for the column's card */
export function affectedBy(graph, column, answer, words) {
  const root = graph.assetOf(column);
  const marks = marksOf(graph, answer, [root], () => words);
  const isAffected = (/** @type {number} */ node) => marks.has(graph.assetOf(node)) && !graph.isTest(node);
  // A reader whose columns are unknown is blocked all the same, and that is no guess.
  const isSure = new Set(answer.impacts.flatMap(({ node, verdict }) => (isDoubt(verdict) ? [] : node)));
  const lines = [
    ...trailLines(graph, column, "down").filter(({ to, kind }) => !(kind.is_opaque && isSure.has(to))),
    ...[...marks.keys()].flatMap((asset) => graph.linesOn("down", asset)),
  ].filter(({ from, to }) => isAffected(from) && isAffected(to));
  return scopeOfLines(graph, [column], { down: lines }, { focus: column, marks, isPicking: true });
}

/** The routes of a report. @param {Graph} graph @param {ReportData} report @param {Answer} answer */
export function reported(graph, report, answer) {
  const isUpstream = report.direction === "upstream";
  const words = isUpstream ? "Asked about" : report.is_proposal ? "Edited" : "Changed";
  const marks = marksOf(
    graph,
    answer,
    report.roots.map((node) => graph.assetOf(node)),
    (root) => report.root_words[root] ?? words,
  );
  const lines = Array.from({ length: graph.nodeCount }, (_, node) => graph.linesOn("down", node))
    .flat()
    .filter(({ to }) => isUpstream || !graph.isTest(to));
  const focus = report.roots.length === 1 ? report.roots[0] : undefined;
  const omission = report.beyond_depth ? `Not drawn: ${report.beyond_depth} more beyond --depth` : undefined;
  const settings = { focus, marks, omission, isPicking: true };
  return scopeOfLines(graph, report.roots, { [isUpstream ? "up" : "down"]: lines }, settings);
}

/** @param {Graph} graph @param {Impact} impact @returns {Mark} */
export function markOf(graph, impact) {
  const known = graph.data.verdicts[impact.verdict];
  const style = impact.findings?.length ? "fails" : (known?.style ?? (isDoubt(impact.verdict) ? "doubted" : "plain"));
  return { words: verdictWords(impact), style, rank: known?.rank ?? 0 };
}

/** @param {Graph} graph @param {Answer} answer @param {number[]} roots @param {(root: number) => string} wordsOf */
function marksOf(graph, answer, roots, wordsOf) {
  /** @type {Map<number, Mark>} */
  const marks = new Map();
  for (const impact of answer.impacts) {
    if (!marks.has(graph.assetOf(impact.node))) marks.set(graph.assetOf(impact.node), markOf(graph, impact));
  }
  for (const root of roots) if (!marks.has(root)) marks.set(root, { words: wordsOf(root), style: "root", rank: 99 });
  return marks;
}
