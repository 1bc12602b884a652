// Starts the page, as a site or as one report, and shows whatever the address says.

import { subjectOf, viewAt } from "explorer/address.js";
import { unpack } from "explorer/data.js";
import { html, replace } from "explorer/dom.js";
import { Graph } from "explorer/graph.js";
import { Picture } from "explorer/picture/picture.js";
import { sceneOfReport, sceneOfSite } from "explorer/scenes.js";
import { searchBox } from "explorer/search_box.js";
import { Site } from "explorer/site.js";
import { themeButton } from "explorer/theme.js";

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const main = byId("main");

async function start() {
  const theme = themeButton();
  replace(main, html("p", { class: "notice" }, "Loading…"));
  const given = /** @type {SiteStart | {graph: GraphData, report: ReportData}} */ (
    await unpack(byId("start").textContent ?? "")
  );
  if ("report" in given) {
    const graph = new Graph(given.graph);
    replace(byId("bar"), html("h1", { class: "brand" }, "Impact report"), theme);
    follow(new Picture(graph, () => []), async (view) => sceneOfReport(graph, given.report, view));
    return;
  }
  const site = await Site.open(given);
  replace(byId("bar"), html("a", { class: "brand", href: "#" }, given.title), searchBox(site), theme);
  const picture = new Picture(site.graph, (node) =>
    Array.from(site.tagsOf.get(node) ?? [], ([tag, isGuess]) => tag + (isGuess ? "?" : "")),
  );
  follow(picture, (view) => sceneOfSite(site, view));
}

/** @param {Picture} picture @param {(view: View) => Promise<Scene>} sceneAt */
function follow(picture, sceneAt) {
  const head = html("div", { class: "head", tabindex: -1 });
  const panel = html("div", { class: "panel" });
  /** @type {View | undefined} */
  let last;

  async function show() {
    const { hash } = location;
    const view = viewAt(hash);
    main.setAttribute("aria-busy", "true");
    const scene = await sceneAt(view).catch(failure);
    if (hash !== location.hash) return;
    const focused = document.activeElement?.getAttribute("data-key");
    const isSame = last !== undefined && subjectOf(view) === subjectOf(last);
    const isNewPick = view.pick !== undefined && view.pick !== last?.pick;
    const scrolled = isSame && !isNewPick ? panel.scrollTop : 0;
    document.title = scene.title;
    replace(head, scene.head);
    replace(panel, scene.panel);
    if (main.className !== (scene.scope ? "pictured" : "plain")) {
      main.className = scene.scope ? "pictured" : "plain";
      replace(main, head, panel, scene.scope && picture.element);
      picture.forget();
    }
    if (scene.scope) picture.show(scene.scope, view, scene.caption);
    panel.scrollTop = scrolled;
    // The element that had the keyboard has been replaced.
    const successor = focused ? main.querySelector(`[href][data-key="${CSS.escape(focused)}"]`) : null;
    if (successor || document.activeElement === document.body) {
      /** @type {HTMLElement} */ (successor ?? head).focus({
        preventScroll: isSame || Boolean(successor),
      });
    }
    // On a phone, the list from which it was picked is below the picture.
    if (isSame && isNewPick) picture.frame.scrollIntoView({ block: "nearest" });
    last = view;
    main.setAttribute("aria-busy", "false");
    main.dataset.shown = hash;
  }

  addEventListener("hashchange", show);
  show();
}

/** @param {Error} error @returns {Scene} */
function failure(error) {
  const head = [html("h1", {}, "This cannot be shown"), html("p", { role: "alert" }, error.message)];
  return { title: "Lineage", caption: [], head, panel: null };
}

start().catch((error) => replace(main, html("div", { class: "notice" }, failure(error).head)));
