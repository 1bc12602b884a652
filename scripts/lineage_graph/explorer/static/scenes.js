// What each address shows.

import { html } from "explorer/dom.js";
import { unique } from "explorer/lists.js";
import { answerHead, answerPanel, captionOf } from "explorer/panel/answer.js";
import { ownerPanel, tagPanel } from "explorer/panel/groups.js";
import { homeHead, homePanel } from "explorer/panel/home.js";
import { commandSection, nodeHead, nodePanel } from "explorer/panel/node.js";
import { contactFacts, facts } from "explorer/panel/parts.js";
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
    return {
      title: view.tag,
      caption: [`Where ${view.tag} goes`],
      head,
      panel: tagPanel(site, carriers, scope, view),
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
    notify: report.notify.filter((each) => each.message || report.is_proposal || report.direction === "upstream"),
    blind_spots: [...staleSpots(report.feeds.filter((feed) => feed.is_stale)), ...report.blind_spots],
  };
  const scope = report.roots.length || report.impacts.length ? reported(graph, report, answer) : undefined;
  const panel = answerPanel(graph, answer, view, false);
  return {
    title: report.headlines.join(" "),
    caption: captionOf(answer),
    head: answerHead(graph, answer),
    panel,
    scope,
  };
}

/** @param {Site} site @param {View} view @param {number} node @returns {Promise<Scene>} */
async function nodeScene(site, view, node) {
  const { graph } = site;
  const title = graph.nameOf(node);
  const change = graph.isColumn(node) && (view.change === "drop" || view.change === "logic") ? view.change : undefined;
  const head = nodeHead(site, node, change);
  if (!change) {
    const scope = graph.isColumn(node) ? trail(graph, node) : neighbourhood(graph, node);
    return { title, caption: [title], head, panel: await nodePanel(site, node), scope };
  }
  const answer = await whatIf(site, node, change);
  const panel = [answerPanel(graph, answer, view, true), await commandSection(site, node, change)];
  const words = change === "drop" ? "Dropped here" : "Changed here";
  const scope = { ...affectedBy(graph, node, answer, words), unseenReadersOf: site.unseenReadersOf };
  return {
    title: answer.headlines[0],
    caption: captionOf(answer),
    head: [head, answerHead(graph, answer)],
    panel,
    scope,
  };
}

/** @template Found @param {Found | undefined} found @param {string} noun @param {string} name */
function known(found, noun, name) {
  if (found !== undefined) return found;
  throw new Error(`This graph has no ${noun} "${name}". It may have been renamed or removed: search for it above.`);
}
