// What several panels are made of.

import { addressOf } from "explorer/address.js";
import { button, html, outsideLink } from "explorer/dom.js";
import { grouped, unique } from "explorer/lists.js";
import { capitalised, counted, firstFew, readableTime } from "explorer/words.js";

/** @import {Graph} from "explorer/graph.js" */

const MORE = 200;
const NAMES = 5;
const CAPTION_LINES = 6;
/** @type {Record<string, string | undefined>} */
const STATUSES = { guessed: "only a guess", unchecked: "not checked lately", left: "has left", team: "only a team" };

/** @param {string} title @param {Child[]} content */
export function section(title, ...content) {
  return html("section", { "aria-label": title }, html("h2", {}, title), content);
}

/** @param {string} text */
export function quiet(text) {
  return html("p", { class: "quiet" }, text);
}

/**
 * A list that shows its first entries, and the others when asked.
 * @template Entry
 * @param {Entry[]} entries @param {(entry: Entry) => Child} layout @param {number} [first]
 */
export function list(entries, layout, first = 8) {
  const element = html("ul");
  /** @param {number} from @param {number} count */
  const show = (from, count) => {
    const end = entries.length <= from + count + 1 ? entries.length : from + count;
    element.append(...entries.slice(from, end).map((entry) => html("li", {}, layout(entry))));
    if (end === entries.length) return;
    const more = html("li", { class: "more" });
    const showMore = () => {
      more.remove();
      show(end, MORE);
      element.children[end].querySelector("a")?.focus();
    };
    more.append(button(`${(entries.length - end).toLocaleString("en")} more`, showMore));
    element.append(more);
  };
  show(0, first);
  return element;
}

/** @param {Graph} graph @param {number} node */
export function nodeLink(graph, node) {
  return html("a", { href: addressOf({ node: graph.idOf(node) }) }, breakable(graph.nameOf(node)));
}

/** A name that may wrap between its parts. @param {string} name */
export function breakable(name) {
  return name.split(/(?<=[./]|__)(?!_)/).map((part) => [part, html("wbr")]);
}

/** The entry of the asset that is marked in the picture. @param {Child} entry @param {string} [id] to go on from */
export function selectedSection(entry, id) {
  const onward = id && html("a", { href: addressOf({ node: id }) }, "Explore from here");
  return section("Selected", html("div", { class: "selected" }, entry, onward));
}

/** @param {string} tag */
export function tagLink(tag, isGuess = false) {
  return html(
    "a",
    { class: `chip ${isGuess ? "doubted" : "differs"}`, href: addressOf({ tag }) },
    isGuess ? `may carry ${tag}` : tag,
  );
}

/** Short facts on one line. @param {Child[]} entries */
export function facts(...entries) {
  return html(
    "p",
    { class: "facts" },
    entries
      .filter(Boolean)
      .map((entry, place) => [place > 0 && " · ", typeof entry === "string" ? breakable(entry) : entry]),
  );
}

/** @param {Person} person */
export function contactFacts({ person, email, contact, notice_days, status }) {
  const notice = notice_days ? `${counted(notice_days, "day")} of notice` : null;
  return facts(email !== person && email, contact && outsideLink(contact), notice, STATUSES[status]);
}

/** @param {PastChange} change */
export function changeLines({ at, summary }) {
  return [html("p", {}, capitalised(summary)), facts(readableTime(at))];
}

/** Blind spots with one reason share a sentence. @param {BlindSpot[]} spots */
function blindSpotSentences(spots) {
  return Array.from(
    grouped(spots, ({ reason }) => reason),
    ([reason, alike]) => {
      const names = unique(alike.flatMap(({ name }) => name ?? []));
      return { names, text: `${names.length ? `${firstFew(names, NAMES)}: ${reason}` : capitalised(reason)}.` };
    },
  );
}

/** A sentence that leaves names out opens to show them all. @param {BlindSpot[]} spots @param {number} first */
export function blindSpotList(spots, first) {
  return list(
    blindSpotSentences(spots),
    ({ names, text }) =>
      names.length > NAMES ? html("details", {}, html("summary", {}, text), quiet(names.join(", "))) : text,
    first,
  );
}

/** What an exported picture says of itself. @param {string} title @param {BlindSpot[]} spots */
export function captionOf(title, spots) {
  const lines = blindSpotSentences(spots).map(({ text }) => `Blind spot: ${text}`);
  const rest = lines.length > CAPTION_LINES ? [`And ${counted(lines.length - CAPTION_LINES, "more blind spot")}.`] : [];
  return [title, ...lines.slice(0, CAPTION_LINES), ...rest];
}

/** @param {BlindSpot[]} spots */
export function blindSpotSection(spots) {
  const element = section("Blind spots", spots.length ? blindSpotList(spots, 4) : quiet("None is known."));
  element.classList.toggle("warning", spots.length > 0);
  return element;
}
