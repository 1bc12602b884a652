// The panels of a tag and of a person.

import { addressOf } from "explorer/address.js";
import { html } from "explorer/dom.js";
import { grouped, sortedBy, unique } from "explorer/lists.js";
import { blindSpotSection, breakable, facts, list, nodeLink, section, selectedSection } from "explorer/panel/parts.js";

/** @import {Site} from "explorer/site.js" */

/**
 * @param {Site} site @param {SiteData["tags"][string]} carriers @param {BlindSpot[]} spots
 * @param {Scope} scope @param {View} view
 */
export function tagPanel({ graph }, carriers, spots, scope, view) {
  const nodesOf = grouped(unique(carriers.map(([node]) => node)), (node) => graph.assetOf(node));
  const assets = sortedBy(nodesOf.keys(), (asset) => [scope.marks.get(asset)?.rank ?? 0, graph.levelOf(asset)]);
  const picked = assets.find((asset) => graph.idOf(asset) === view.pick);
  const entry = (/** @type {number} */ asset) => {
    const id = graph.idOf(asset);
    const columns = (nodesOf.get(asset) ?? []).filter((node) => graph.isColumn(node));
    return html(
      "div",
      {},
      html(
        "p",
        {},
        html(
          "a",
          { href: addressOf({ ...view, pick: id }), "data-key": `carrier ${id}` },
          breakable(graph.nameOf(asset)),
        ),
      ),
      facts(
        graph.typeOf(asset),
        graph.assets.owner[asset],
        ...columns.map((node) =>
          html("a", { href: addressOf({ node: graph.idOf(node) }) }, graph.ofColumn(node, "name")),
        ),
      ),
    );
  };
  return [
    picked !== undefined && selectedSection(entry(picked), view.pick),
    blindSpotSection(spots),
    Array.from(
      grouped(assets, (asset) => scope.marks.get(asset)?.words ?? ""),
      ([words, alike]) => section(words, list(alike, entry)),
    ),
  ];
}

/** @param {Site} site @param {number[]} assets */
export function ownerPanel({ graph }, assets) {
  const entry = (/** @type {number} */ asset) => [
    html("p", {}, nodeLink(graph, asset)),
    facts(graph.typeOf(asset), graph.assets.criticality[asset]),
  ];
  return section(
    "Named for",
    list(
      sortedBy(assets, (asset) => [Number(graph.isTest(asset)), graph.levelOf(asset)]),
      entry,
      20,
    ),
  );
}
