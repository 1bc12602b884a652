// The first screen: the hubs, the recent changes and the gaps.

import { html } from "explorer/dom.js";
import { blindSpotList, changeLines, facts, list, nodeLink, quiet, section, tagLink } from "explorer/panel/parts.js";
import { capitalised, counted, readableTime } from "explorer/words.js";

/** @import {Site} from "explorer/site.js" */

/** @param {Site} site */
export function homeHead({ graph, start, tags }) {
  const tests = graph.assets.node_id.filter((_, asset) => graph.isTest(asset)).length;
  const sizes = [counted(graph.assetCount - tests, "asset"), counted(graph.nodeCount - graph.assetCount, "column")];
  return [
    html("h1", {}, "If I change this, what breaks?"),
    html("p", {}, "Search for a table or a column, or start from one below."),
    facts(...sizes, `written ${readableTime(start.written_at)}`),
    tags.size > 0 &&
      html(
        "p",
        { class: "chips" },
        "Follow a tag: ",
        [...tags.keys()].slice(0, 20).map((tag) => tagLink(tag)),
      ),
  ];
}

/** @param {Site} site */
export function homePanel(site) {
  const { graph, data } = site;
  const named = (/** @type {{node: number | null, name: string | null}} */ { node, name }) =>
    html("p", {}, node === null ? html("strong", {}, name) : nodeLink(graph, node));
  const hubs = list(data.hubs, ({ node, direct, total }) => [
    html("p", {}, nodeLink(graph, node)),
    facts(
      counted(direct, "direct reader"),
      `${total.toLocaleString("en")} downstream`,
      graph.assets.owner[node] ?? "no owner",
    ),
  ]);
  const { changes, total, days } = data.recent;
  const listedGaps = new Set(data.coverage.map(({ reason }) => reason));
  return [
    section(
      "Hubs",
      quiet(
        data.hubs.length ? "The assets with the most readers, unowned ones first." : "Nothing depends on anything yet.",
      ),
      hubs,
    ),
    section(
      "Recent changes",
      quiet(
        total
          ? `${counted(total, "change")} in ${days} days, newest first.`
          : `None is recorded in ${days} days. A first load is no change.`,
      ),
      list(changes, (change) => [named(change), changeLines(change)], 6),
    ),
    section(
      "Gaps",
      quiet("What the graph cannot see."),
      blindSpotList(
        site.blindSpots().filter(({ reason }) => !listedGaps.has(reason)),
        3,
      ),
      list(
        data.coverage,
        (gap) => [
          named(gap),
          html("p", {}, `${capitalised(gap.reason)}.`),
          facts(gap.may_touch && `May touch ${gap.may_touch}`),
        ],
        5,
      ),
    ),
  ];
}
