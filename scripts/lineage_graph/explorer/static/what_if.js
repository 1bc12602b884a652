// Looks up a column's stored verdicts, and the people and blind spots of the assets that have them.

import { add, sortedBy, unique } from "explorer/lists.js";
import { personKey } from "explorer/site.js";
import { counted, isDoubt } from "explorer/words.js";

/** @import {Site} from "explorer/site.js" */

const SUREST_FIRST = ["confirmed", "declared", "unchecked", "guessed"];

/** @param {Site} site @param {number} column @param {"drop" | "logic"} change @returns {Promise<Answer>} */
export async function whatIf(site, column, change) {
  const { graph } = site;
  const impacts = storedImpacts(site, await site.detailsOf(column), change);
  const live = impacts.filter(({ node }) => graph.assets.state[node] !== "archived");
  const tests = impacts.filter(({ node }) => graph.isTest(node)).length;
  const counts = [impacts.length > tests && counted(impacts.length - tests, "asset"), tests && counted(tests, "test")];
  const affected = counts.filter(Boolean).join(" and ") || "nothing that the graph can see";
  return {
    headlines: [
      `${change === "drop" ? "Dropping" : "Changing the logic of"} ${graph.nameOf(column)} affects ${affected}.`,
    ],
    direction: "downstream",
    impacts,
    notify: peopleToTell(site, live),
    ownership_gaps: ownershipGaps(site, live),
    blind_spots: blindSpots(site, graph.assetOf(column), impacts),
    sections: [],
  };
}

/** @param {Site} site @param {Details} details @param {string} change */
function storedImpacts({ graph, data }, details, change) {
  /** @type {Impact[]} */
  const impacts = [];
  for (const [outcome, gaps] of details.effects ?? []) {
    const [onDrop, isBlocked, onChange] = data.outcomes[outcome];
    const verdict = change === "drop" ? onDrop : onChange;
    let node = 0;
    for (const gap of gaps) {
      node += gap;
      if (verdict) impacts.push({ node, verdict, is_blocked: isBlocked && change === "drop" });
    }
  }
  return sortedBy(impacts, ({ node, verdict }) => [graph.data.verdicts[verdict]?.rank ?? 0, graph.levelOf(node), node]);
}

/** As people_of_report() in macros/impact/people.sql. @param {Site} site @param {Impact[]} impacts */
function peopleToTell({ graph, ownersOf }, impacts) {
  /** @type {Map<string, {owner: Owner, impact: Impact}[]>} */
  const mentions = new Map();
  for (const impact of impacts) {
    for (const owner of ownersOf.get(impact.node) ?? []) {
      if (SUREST_FIRST.includes(owner.status)) add(mentions, personKey(owner), { owner, impact });
    }
  }
  const concerns = (/** @type {Impact} */ { node, verdict }) =>
    !graph.isTest(node) || ["breaks", "may_break"].includes(verdict);
  const people = [...mentions.values()]
    .filter((own) => own.some(({ impact }) => concerns(impact)))
    .map((own) => {
      const owners = unique(sortedBy(own, ({ impact }) => [impact.node]).map(({ owner }) => owner));
      const notices = owners.flatMap((owner) => owner.notice_days ?? []);
      return {
        person: (owners.find((owner) => owner.person !== owners[0].email) ?? owners[0]).person,
        email: owners[0].email,
        contact: owners.find((owner) => owner.contact)?.contact ?? null,
        status: SUREST_FIRST[Math.min(...owners.map((owner) => SUREST_FIRST.indexOf(owner.status)))],
        notice_days: notices.length ? Math.max(...notices) : null,
        assets: unique(own.map(({ impact }) => graph.nameOf(impact.node))),
      };
    });
  return people.sort((one, other) => one.person.localeCompare(other.person));
}

/** @param {Site} site @param {Impact[]} impacts */
function ownershipGaps({ graph, ownersOf }, impacts) {
  return impacts.flatMap(({ node }) => {
    const gap = graph.assets.owner_gap[node];
    const person =
      (ownersOf.get(node) ?? [])
        .map((owner) => owner.person)
        .sort()
        .join(", ") || null;
    return gap && !graph.isTest(node) ? { name: graph.nameOf(node), gap, person } : [];
  });
}

/**
 * All that `lineage impact` names, and at times more: a site holds no routes, so every affected asset counts as on one.
 * @param {Site} site @param {number} root @param {Impact[]} impacts
 */
function blindSpots(site, root, impacts) {
  const touched = unique([root, ...impacts.map(({ node }) => node)]);
  const doubts = impacts.filter(({ verdict }) => isDoubt(verdict));
  const mayBreak = new Set(doubts.flatMap(({ node, verdict }) => (verdict === "may_break" ? node : [])));
  return [
    ...site.blindSpotsOf(touched, mayBreak),
    ...(doubts.length ? site.coverageOf(touched) : []),
    ...site.blindSpots(),
  ];
}
