// The search field, with its list of hits.

import { addressOf } from "explorer/address.js";
import { html, replace } from "explorer/dom.js";
import { breakable } from "explorer/panel/parts.js";
import { Search } from "explorer/search.js";

/** @import {Site} from "explorer/site.js" */

const MOST_HITS = 12;

/** @param {Site} site */
export function searchBox(site) {
  const label = "Search assets, columns, owners and tags";
  const combobox = { role: "combobox", "aria-controls": "hits", "aria-expanded": "false", "aria-keyshortcuts": "/" };
  const field = html("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    autocomplete: "off",
    spellcheck: "false",
    ...combobox,
  });
  const hits = html("div", { id: "hits", role: "listbox", "aria-label": "Hits", hidden: true });
  /** @type {Search | undefined} */
  let search;
  /** @type {HTMLAnchorElement[]} */
  let options = [];
  let chosen = 0;

  const open = (/** @type {boolean} */ isOpen) => {
    hits.hidden = !isOpen;
    field.setAttribute("aria-expanded", String(isOpen));
  };
  const choose = (/** @type {number} */ place) => {
    chosen = (place + options.length) % options.length;
    options.forEach((option, each) => option.setAttribute("aria-selected", String(each === chosen)));
    field.setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
    options[chosen]?.scrollIntoView({ block: "nearest" });
  };
  const update = () => {
    const found = (search ??= new Search(site)).find(field.value, MOST_HITS);
    options = found.hits.map(({ name, note, view }, place) => {
      const attributes = { id: `hit-${place}`, role: "option", tabindex: -1, href: addressOf(view) };
      return html("a", attributes, html("span", {}, breakable(name)), html("span", { class: "quiet" }, note));
    });
    const rest = found.total - options.length;
    const note = !found.total
      ? "Nothing in the graph has such a name."
      : rest > 0 && `And ${rest.toLocaleString("en")} more. Add a word.`;
    replace(hits, options, note && html("p", { class: "quiet" }, note));
    open(field.value.trim() !== "");
    choose(0);
  };

  field.addEventListener("input", update);
  field.addEventListener("focus", update);
  field.addEventListener("blur", () => open(false));
  field.addEventListener("keydown", (event) => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") choose(chosen + (event.key === "ArrowDown" ? 1 : -1));
    else if (event.key === "Enter" && !event.isComposing && !hits.hidden) options[chosen]?.click();
    else return;
    event.preventDefault();
  });
  hits.addEventListener("mousedown", (event) => event.preventDefault()); // or the list would close before the click
  hits.addEventListener("click", (event) => {
    if (!(/** @type {Element} */ (event.target).closest("a"))) return;
    field.value = "";
    field.blur();
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === field || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    field.focus();
  });
  return html("div", { class: "search", role: "search" }, field, hits);
}
