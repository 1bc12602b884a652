// An answer: what cannot be seen, whom to tell, and every affected asset with its verdict.

import { addressOf } from "explorer/address.js";
import { html, outsideLink } from "explorer/dom.js";
import { grouped } from "explorer/lists.js";
import {
  blindSpotSection,
  breakable,
  contactFacts,
  facts,
  list,
  quiet,
  section,
  selectedSection,
} from "explorer/panel/parts.js";
import { markOf } from "explorer/scopes/affected.js";
import { capitalised, firstFew, spaced } from "explorer/words.js";

/** @import {Graph} from "explorer/graph.js" */

/** @type {Record<string, string | undefined>} */
const WHY_UNOWNED = {
  left: "has left",
  team: "is only a team",
  guessed: "is only a guess",
  unchecked: "was not checked lately",
};

/** @param {Graph} graph @param {Answer} answer */
export function answerHead(graph, answer) {
  const isUnsure = !answer.impacts.length && answer.blind_spots.length > 0;
  const claim = answer.direction === "upstream" ? "that there is none" : "it safe";
  const tally = Array.from(
    grouped(answer.impacts, ({ verdict }) => verdict),
    ([verdict, alike]) => {
      const { style, words } = markOf(graph, { ...alike[0], verdict, is_blocked: false, findings: [] });
      return html("span", { class: `chip ${style}` }, `${words}: ${alike.length.toLocaleString("en")}`);
    },
  );
  return html(
    "div",
    { class: `headline ${isUnsure ? "warning" : ""}`, role: "status" },
    answer.headlines.map((line) => html("p", {}, breakable(line))),
    isUnsure && html("p", {}, `That does not prove ${claim}: read the blind spots.`),
    html("p", { class: "chips" }, tally),
  );
}

/** @param {Graph} graph @param {Answer} answer @param {View} view @param {boolean} isInSite */
export function answerPanel(graph, answer, view, isInSite) {
  const byVerdict = [...grouped(answer.impacts, ({ verdict }) => verdict)];
  const picked = answer.impacts.find(({ node }) => graph.idOf(node) === view.pick);

  const entry = (/** @type {Impact} */ impact) => impactEntry(graph, impact, view);

  return [
    picked && selectedSection(entry(picked), isInSite ? view.pick : undefined),
    blindSpotSection(answer.blind_spots),
    answer.sections.filter((each) => each.is_leading).map(textSection),
    peopleSection(answer),
    byVerdict.map(([verdict, alike]) => {
      const outcome = graph.data.verdicts[verdict]?.outcome;
      const testsLast = [false, true].flatMap((isTest) => alike.filter(({ node }) => graph.isTest(node) === isTest));
      return section(
        capitalised(spaced(verdict)),
        outcome && quiet(`${alike.length > 1 ? "These" : "This"} ${outcome}.`),
        list(testsLast, entry),
      );
    }),
    answer.sections.filter((each) => !each.is_leading).map(textSection),
  ];
}

/** @param {Graph} graph @param {Impact} impact @param {View} view */
function impactEntry(graph, impact, view) {
  const { node, reason, route_names = [] } = impact;
  const [id, asset, mark] = [graph.idOf(node), graph.assetOf(node), markOf(graph, impact)];
  const { criticality, owner, state } = graph.assets;
  return html(
    "div",
    { "data-impact": id },
    html(
      "p",
      { class: "spread" },
      html("a", { href: addressOf({ ...view, pick: id }), "data-key": `impact ${id}` }, breakable(graph.nameOf(node))),
      html("span", { class: `chip ${mark.style}` }, mark.words),
    ),
    reason && html("p", {}, breakable(`${capitalised(reason)}.`)),
    facts(
      state[asset],
      graph.typeOf(node),
      criticality[asset],
      owner[asset],
      impact.evidence,
      impact.file_path,
      impact.url && outsideLink(impact.url),
    ),
    route_names.length > 2 && facts(breakable(route_names.join(" > "))),
  );
}

/** @param {Answer} answer */
function peopleSection({ notify, ownership_gaps, direction, impacts }) {
  const whyUnowned = (/** @type {Answer["ownership_gaps"][0]} */ { gap, person }) =>
    WHY_UNOWNED[gap] ? `${person} ${WHY_UNOWNED[gap]}` : "nobody is named";
  const unowned = [...grouped(ownership_gaps, whyUnowned)];
  if (!impacts.length && !notify.length) return undefined;
  return section(
    direction === "upstream" ? "Ask" : "Tell",
    list(notify, (each) =>
      html(
        "div",
        { "data-person": each.person },
        html("p", {}, html("strong", {}, each.person)),
        contactFacts(each),
        html("p", {}, breakable(firstFew(each.assets, 3))),
        each.new_readers?.slice(0, 3).map(({ reader, asset }) => quiet(`${reader} will now rely on ${asset}.`)),
        each.message && html("details", {}, html("summary", {}, "A message to send"), html("p", {}, each.message)),
      ),
    ),
    list(
      unowned,
      ([why, gaps]) =>
        breakable(
          `Find an owner for ${firstFew(
            gaps.map(({ name }) => name),
            3,
          )}: ${why}.`,
        ),
      3,
    ),
    !notify.length && !unowned.length && quiet("Nobody is named for what is affected."),
  );
}

/** @param {Section} part */
function textSection({ title, lines, is_code }) {
  return section(title, is_code ? html("pre", {}, lines.join("\n")) : list(lines, breakable));
}
