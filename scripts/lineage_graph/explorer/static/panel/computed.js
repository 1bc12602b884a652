// How a column is computed, and what decides an asset's rows: the stored steps, nearest first.

import { html } from "explorer/dom.js";
import { facts, list, nodeLink, quiet, section } from "explorer/panel/parts.js";
import { counted } from "explorer/words.js";

/** @import {Site} from "explorer/site.js" */

const MOST_COLUMNS = 12;
const MOST_INPUTS = 4;
const VALUES = ["expression", "aggregate", "window", "constant", "rename", "union"];

/** @param {Site} site @param {number} column */
export async function computedSection(site, column) {
  const reached = new Set([column]);
  const seen = new Set();
  const entries = [];
  for (const start of reached) {
    if (entries.length === MOST_COLUMNS) break;
    const copies = copiesAbove(site, start);
    const node = copies.at(-1) ?? start;
    if (seen.has(node)) continue;
    seen.add(node);
    for (const { from } of inputsOf(site, node)) reached.add(from);
    entries.push(columnEntry(site, start, copies));
  }
  const isCut = entries.length === MOST_COLUMNS && reached.size > MOST_COLUMNS;
  return section(
    "How it is computed",
    list(await Promise.all(entries), (entry) => entry, 3),
    isCut && quiet("Choose a column to follow the trail further."),
  );
}

/** @param {Details} details */
export function rowsSection({ steps = [] }) {
  const isMetric = steps.some(([type]) => type.startsWith("metric"));
  return (
    steps.length > 0 && section(isMetric ? "How it is defined" : "What decides its rows", list(steps, stepBlock, 4))
  );
}

/** @param {Site} site @param {number} column */
function inputsOf({ graph }, column) {
  return graph.linesOn("up", column).filter(({ kind }) => kind.edge_type === "value");
}

/** The run of columns of which this is surely a plain copy. @param {Site} site @param {number} column */
function copiesAbove(site, column) {
  const run = new Set([column]);
  for (const node of run) {
    const [only, other] = inputsOf(site, node);
    if (only && !other && only.kind.detail === "copied" && only.kind.evidence !== "inferred") run.add(only.from);
  }
  return [...run].slice(1);
}

/** @param {Site} site @param {number} start @param {number[]} copies */
async function columnEntry(site, start, copies) {
  const { graph } = site;
  const node = copies.at(-1) ?? start;
  const [details, { file_path }] = await Promise.all([site.detailsOf(node), site.detailsOf(graph.assetOf(node))]);
  /** @type {Step[]} */
  const steps = details.steps ?? (details.expression ? [["expression", null, null, details.expression]] : []);
  const inputs = inputsOf(site, node);
  const through = copies.length > 1 && `, through ${counted(copies.length - 1, "other column")}`;
  const names = inputs
    .slice(0, MOST_INPUTS)
    .map(({ from, kind }, place) => [
      place > 0 && ", ",
      nodeLink(graph, from),
      kind.evidence === "inferred" && " (a guess)",
    ]);
  return [
    html("p", {}, nodeLink(graph, start), copies.length > 0 && [" is a copy of ", nodeLink(graph, node), through]),
    steps.length > 0 && list(steps, stepBlock, 2),
    inputs.length > 0
      ? facts(["From ", names, inputs.length > MOST_INPUTS && ` and ${inputs.length - MOST_INPUTS} more`])
      : !steps.length && facts(endOfTrail(site, graph.assetOf(node))),
    steps.length > 0 && facts(file_path),
  ];
}

/** @param {Site} site @param {number} asset */
function endOfTrail({ graph, gapsOf }, asset) {
  const reason = gapsOf.get(asset)?.[0].reason;
  const hasParents = graph.linesOn("up", asset).some(({ kind }) => kind.edge_type === "depends_on");
  return reason || hasParents
    ? `The trail stops here: ${reason ?? "no feed says from which columns it is filled"}.`
    : `The trail ends here (${graph.typeOf(asset)}).`;
}

/** @param {Step} step */
function stepBlock([type, cte, name, expression]) {
  const formula = name && VALUES.includes(type) ? `${name} = ${expression}` : (expression ?? type);
  return html("pre", {}, cte && html("span", { class: "quiet" }, `in ${cte}: `), formula);
}
