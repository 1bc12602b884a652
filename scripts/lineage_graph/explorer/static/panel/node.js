// One asset or column: what it is, who owns it, who uses it, and what happened to it.

import { addressOf } from "explorer/address.js";
import { html, outsideLink } from "explorer/dom.js";
import { unique } from "explorer/lists.js";
import { computedSection, rowsSection } from "explorer/panel/computed.js";
import {
  blindSpotSection,
  breakable,
  changeLines,
  contactFacts,
  facts,
  list,
  nodeLink,
  quiet,
  section,
  tagLink,
} from "explorer/panel/parts.js";
import { personKey } from "explorer/site.js";
import { capitalised, counted, readableTime, shellWord, spaced } from "explorer/words.js";

/** @import {Site} from "explorer/site.js" */

/** @type {[string | undefined, string][]} */
const QUESTIONS = [
  [undefined, "About"],
  ["drop", "Drop it"],
  ["logic", "Change its logic"],
];
const TABLES = ["model", "snapshot", "seed", "source", "external", "dataset", "table", "view"];
const NO_COLUMNS = "None is known, so this page cannot say what a change would break. The command below can.";
/** @type {Record<string, string | undefined>} */
const LEADS_TO_USE = {
  yes: "It leads to something that people use.",
  no: "It leads to nothing that people are known to use.",
  unknown: "It may lead to something that people use.",
};

/** @param {Site} site @param {number} node @param {string | undefined} change */
export function nodeHead({ graph }, node, change) {
  const asset = graph.assetOf(node);
  const { kind, criticality, state } = graph.assets;
  if (!graph.isColumn(node)) {
    const words = unique([state[asset], graph.typeOf(asset), kind[asset] && spaced(kind[asset])]);
    return [html("h1", {}, breakable(graph.nameOf(node))), facts(...words, `criticality: ${criticality[asset]}`)];
  }
  const tabs = QUESTIONS.map(([asked, words]) => {
    const href = addressOf({ node: graph.idOf(node), change: asked });
    return html("a", { href, "aria-current": asked === change && "page", "data-key": `question ${words}` }, words);
  });
  return [
    html("h1", {}, breakable(graph.ofColumn(node, "name"))),
    facts(["column of ", nodeLink(graph, asset)], graph.ofColumn(node, "data_type").toLowerCase()),
    html("nav", { class: "tabs", "aria-label": "What if" }, tabs),
  ];
}

/** @param {Site} site @param {number} node @param {BlindSpot[]} spots */
export async function nodePanel(site, node, spots) {
  const { graph } = site;
  const asset = graph.assetOf(node);
  const isColumn = graph.isColumn(node);
  const [details, ofAsset] = await Promise.all([site.detailsOf(node), site.detailsOf(asset)]);
  const tags = tagLinks(site, node);
  const tests = graph.linesOn("down", node).flatMap(({ to }) => (graph.isTest(to) ? graph.assetOf(to) : []));
  const columns = isColumn ? [] : graph.columnsOf(node);
  return [
    html(
      "section",
      {},
      details.description ? html("p", { class: "prose" }, details.description) : quiet("It has no description."),
      details.described_by !== undefined && facts(["Inherited from ", nodeLink(graph, details.described_by)]),
      tags.length > 0 && html("p", { class: "chips" }, tags),
      !isColumn &&
        facts(
          details.file_path,
          details.url && outsideLink(details.url),
          details.cadence,
          details.ready_by && `ready by ${details.ready_by}`,
        ),
    ),
    spots.length > 0 && blindSpotSection(spots),
    isColumn && (await computedSection(site, node)),
    columns.length > 0 &&
      section(
        "Columns",
        quiet("Choose one to trace it, or to ask what it would break."),
        list(columns, (column) => columnEntry(site, column)),
      ),
    !columns.length && !isColumn && TABLES.includes(graph.typeOf(node)) && section("Columns", quiet(NO_COLUMNS)),
    ownersSection(site, asset),
    usageSection(details),
    rowsSection(ofAsset),
    section(
      "History",
      details.history?.length
        ? list(details.history, changeLines, 3)
        : quiet(`No change is recorded in the last ${site.data.recent.days} days.`),
    ),
    tests.length > 0 &&
      section(
        "Tests",
        list(unique(tests), (test) => nodeLink(graph, test), 3),
      ),
    await commandSection(site, node),
  ];
}

/** The command that gives the full report. @param {Site} site @param {number} node @param {string} [change] */
export async function commandSection(site, node, change) {
  const { graph } = site;
  const { is_name_ambiguous } = await site.detailsOf(graph.assetOf(node));
  const name = is_name_ambiguous || graph.nameOf(node).startsWith("-") ? graph.idOf(node) : graph.nameOf(node);
  const command = `lineage impact ${shellWord(name)}${change === "logic" ? " --change logic" : ""}`;
  return section(
    "In a terminal",
    html("pre", {}, command),
    quiet("That adds the reasons, the risk and a message to each owner."),
  );
}

/** @param {Site} site @param {number} node */
function tagLinks({ tagsOf }, node) {
  return Array.from(tagsOf.get(node) ?? [], ([tag, isGuess]) => tagLink(tag, isGuess));
}

/** @param {Site} site @param {number} column */
function columnEntry(site, column) {
  const { graph } = site;
  const link = html("a", { href: addressOf({ node: graph.idOf(column) }) }, breakable(graph.ofColumn(column, "name")));
  const tags = tagLinks(site, column);
  return html(
    "p",
    { class: "spread" },
    link,
    html("span", { class: "quiet" }, tags, ` ${graph.ofColumn(column, "data_type").toLowerCase()}`),
  );
}

/** @param {Site} site @param {number} asset */
function ownersSection({ ownersOf }, asset) {
  const owners = ownersOf.get(asset) ?? [];
  const entry = (/** @type {Owner} */ owner) => [
    html(
      "p",
      {},
      html("a", { href: addressOf({ owner: personKey(owner) }) }, owner.person),
      owner.role && ` (${owner.role})`,
    ),
    contactFacts(owner),
  ];
  return section("Owners", owners.length ? list(owners, entry, 4) : quiet("Nobody is named."));
}

/** @param {Details} details */
function usageSection({ usage, usage_doubt, leads_to_use, view_count, last_used_at }) {
  const state =
    usage === "unknown" ? `Not known${usage_doubt ? `: ${usage_doubt}` : ""}.` : usage && `${capitalised(usage)}.`;
  const sentences = [
    state,
    LEADS_TO_USE[leads_to_use ?? ""],
    view_count !== undefined && `${counted(view_count, "view")}.`,
    last_used_at && `Last read ${readableTime(last_used_at)}.`,
  ].filter(Boolean);
  return sentences.length > 0 && section("Usage", html("p", {}, sentences.join(" ")));
}
