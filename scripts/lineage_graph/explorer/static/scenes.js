// What each address shows.

import { html } from "explorer/dom.js";
import { unique } from "explorer/lists.js";
import { answerHead, answerPanel } from "explorer/panel/answer.js";
import { ownerPanel, tagPanel } from "explorer/panel/groups.js";
import { homeHead, homePanel } from "explorer/panel/home.js";
import { commandSection, nodeHead, nodePanel } from "explorer/panel/node.js";
import { captionOf, contactFacts, facts } from "explorer/panel/parts.js";
import { affectedBy, reported } from "explorer/scopes/affected.js";
import { owned, tagged } from "explorer/scopes/groups.js";
import { neighbourhood } from "explorer/scopes/neighbourhood.js";
import { trail } from "explorer/scopes/trail.js";
import { staleSpots } from "explorer/site.js";
import { whatIf } from "explorer/what_if.js";
import { counted } from "explorer/words.js";

/** @import {Graph} from "explorer/graph.js" */
/** @import {Site} from "explorer/site.js" */

/** @param {Site} site @param {View} view @returns {Promise<Scene>} */
export async function sceneOfSite(site, view) {
  if (view.node !== undefined) return nodeScene(site, view, known(site.graph.find(view.node), "node", view.node));
  if (view.tag !== undefined) {
    const carriers = known(site.tags.get(view.tag), "tag", view.tag);
    const scope = { ...tagged(site.graph, view.tag, carriers), unseenReadersOf: site.unseenReadersOf };
    const head = [html("h1", {}, view.tag), facts("tag", `on ${counted(scope.marks.size, "asset")}`)];
    const spots = [...site.blindSpotsOf([...scope.marks.keys()]), ...site.blindSpots()];
    return {
      title: view.tag,
      caption: captionOf(`Where ${view.tag} goes`, spots),
      head,
      panel: tagPanel(site, carriers, spots, scope, view),
      scope,
    };
  }
  if (view.owner !== undefined) {
    const mentions = known(site.people.get(view.owner), "person", view.owner);
    const assets = unique(mentions.flatMap((each) => each.assets));
    const { person } = mentions[0];
    const head = [html("h1", {}, person), contactFacts(mentions[0])];
    return {
      title: person,
      caption: [person],
      head,
      panel: ownerPanel(site, assets),
      scope: owned(site.graph, assets),
    };
  }
  return { title: "Lineage", caption: [], head: homeHead(site), panel: homePanel(site) };
}

/** @param {Graph} graph @param {ReportData} report @param {View} view @returns {Scene} */
export function sceneOfReport(graph, report, view) {
  const answer = {
    ...report,
    impacts: report.impacts.map((impact, place) => ({ ...impact, node: report.nodes[place] })),
    notify: report.notify.filter((each) => each.message || each.new_readers?.length || report.direction === "upstream"),
    blind_spots: [...staleSpots(report.feeds.filter((feed) => feed.is_stale)), ...report.blind_spots],
  };
  const scope = report.roots.length || report.impacts.length ? reported(graph, report, answer) : undefined;
  const panel = answerPanel(graph, answer, view, false);
  return {
    title: report.headlines.join(" "),
    caption: captionOf(report.headlines.join(" "), answer.blind_spots),
    head: answerHead(graph, answer),
    panel,
    scope,
  };
}

/** @param {Site} site @param {View} view @param {number} node @returns {Promise<Scene>} */
async function nodeScene(site, view, node) {
  const { graph } = site;
  const change = graph.isColumn(node) && (view.change === "drop" || view.change === "logic") ? view.change : undefined;
  const head = nodeHead(site, node, change);
  if (!change) return { head, ...(await surroundings(site, node)) };
  const answer = await whatIf(site, node, change);
  const panel = [answerPanel(graph, answer, view, true), await commandSection(site, node, change)];
  const words = change === "drop" ? "Dropped here" : "Changed here";
  const scope = { ...affectedBy(graph, node, answer, words), unseenReadersOf: site.unseenReadersOf };
  return {
    title: answer.headlines[0],
    caption: captionOf(answer.headlines[0], answer.blind_spots),
    head: [head, answerHead(graph, answer)],
    panel,
    scope,
  };
}

/** A column's trail or an asset's neighbours, with what they may leave out. @param {Site} site @param {number} node */
async function surroundings(site, node) {
  const { graph } = site;
  const title = graph.nameOf(node);
  const { scope, up, down } = graph.isColumn(node)
    ? trail(graph, node)
    : { scope: neighbourhood(graph, node), up: [node], down: [node] };
  const own = [...site.blindSpotsOf(down), ...site.coverageOf(unique([...down, ...up]))];
  const all = [...own, ...site.blindSpots()];
  // The blind spots of every answer matter most where a node seems to have no reader.
  const seemsUnread = !graph.isTest(node) && !scope.linesOn("down", graph.assetOf(node)).length;
  const unseenReadersOf = (/** @type {number} */ asset) => (down.includes(asset) ? site.unseenReadersOf(asset) : []);
  const panel = await nodePanel(site, node, seemsUnread ? all : own);
  return { title, caption: captionOf(title, all), panel, scope: { ...scope, unseenReadersOf } };
}

/** @template Found @param {Found | undefined} found @param {string} noun @param {string} name */
function known(found, noun, name) {
  if (found !== undefined) return found;
  throw new Error(`This graph has no ${noun} "${name}". It may have been renamed or removed: search for it above.`);
}
