// Finds assets, columns, owners and tags by name. Every word must match, and a typo counts only if nothing else does.

import { sortedBy } from "explorer/lists.js";

/** @import {Site} from "explorer/site.js" */
/** @typedef {{name: string, note: string, view: Partial<View>, cost: number}} Hit */

const COSTS = { whole: 0, start: 20, wordStart: 30, within: 50, typo: 80, none: 10_000 };
const MOST_WORDS = 6;

export class Search {
  /** @param {Site} site */
  constructor(site) {
    this.site = site;
    this.assetNames = site.graph.assets.name.map(plain);
    /** For a name as the warehouse has it. Made when it is first needed. @type {string[] | undefined} */
    this.assetIds = undefined;
    this.columnNames = site.graph.data.words.map((word) => plain(word ?? ""));
  }

  /** @param {string} text @param {number} most @returns {{hits: Hit[], total: number}} */
  find(text, most) {
    const node = this.site.graph.find(text.trim());
    if (node !== undefined) return { hits: [this.nodeHit(node, 0)], total: 1 };
    const words = plain(text)
      .split(/[\s.]+/)
      .filter(Boolean)
      .slice(0, MOST_WORDS);
    if (!words.length) return { hits: [], total: 0 };
    const exactly = words.map((word) => costs(word, false));
    const byName = this.matching(exactly, this.assetNames, most);
    if (byName.total) return byName;
    const byRelation = this.matching(exactly, (this.assetIds ??= this.site.graph.assets.node_id.map(plain)), most);
    if (byRelation.total) return byRelation;
    const nearly = words.map((word) => costs(word, true));
    return this.matching(nearly, this.assetNames, most);
  }

  /** @private @param {((name: string) => number)[]} costsOfWords @param {string[]} assetNames @param {number} most */
  matching(costsOfWords, assetNames, most) {
    const { graph, people, tags } = this.site;
    const costOf = (/** @type {string} */ name) => costsOfWords.reduce((sum, cost) => sum + cost(plain(name)), 0);
    const inAssets = costsOfWords.map((cost) => Int32Array.from(assetNames, cost));
    const inColumns = costsOfWords.map((cost) => Int32Array.from(this.columnNames, cost));
    /** Each is a cost and a node in one number, since there may be a million. @type {number[]} */
    const nodes = [];
    for (let node = 0; node < graph.nodeCount; node++) {
      const asset = graph.assetOf(node);
      const name = graph.isColumn(node) ? graph.data.columns.name[node - graph.assetCount] : -1;
      let cost = 0;
      let isOwn = name < 0;
      for (let word = 0; word < costsOfWords.length; word++) {
        const own = name < 0 ? COSTS.none : inColumns[word][name];
        isOwn ||= own < COSTS.none;
        cost += Math.min(own, inAssets[word][asset]);
      }
      if (cost >= COSTS.none || !isOwn) continue;
      cost += graph.levelOf(asset) + (name >= 0 ? 25 : graph.isTest(asset) ? 200 : 0);
      nodes.push(cost * graph.nodeCount + node);
    }
    const best = Array.from(Float64Array.from(nodes).sort().subarray(0, most), (packed) =>
      this.nodeHit(packed % graph.nodeCount, Math.floor(packed / graph.nodeCount)),
    );
    const others = [
      ...Array.from(people, ([owner, [{ person, email, team }]]) => {
        const cost = Math.min(costOf(person), costOf(`${person} ${email ?? ""} ${team ?? ""}`));
        return { name: person, note: "owner", view: { owner }, cost };
      }),
      ...Array.from(tags.keys(), (tag) => ({ name: tag, note: "tag", view: { tag }, cost: costOf(tag) })),
    ].filter(({ cost }) => cost < COSTS.none);
    return {
      hits: sortedBy([...others, ...best], ({ cost }) => [cost]).slice(0, most),
      total: nodes.length + others.length,
    };
  }

  /** @private @param {number} node @param {number} cost @returns {Hit} */
  nodeHit(node, cost) {
    const { graph } = this.site;
    return { name: graph.nameOf(node), note: graph.typeOf(node), view: { node: graph.idOf(node) }, cost };
  }
}

/** Without case, accents or quotes. @param {string} text */
function plain(text) {
  return text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\p{M}"]/gu, "");
}

/** How badly a word fits a name. Of equal fits, the shorter name is better. @param {string} word @param {boolean} forgives */
function costs(word, forgives) {
  const nearly = forgives && word.length > 3 ? withOneTypo(word) : undefined;
  return (/** @type {string} */ name) => {
    const at = name.indexOf(word);
    if (at < 0 && !nearly?.test(name)) return COSTS.none;
    const fit =
      at < 0
        ? "typo"
        : name === word
          ? "whole"
          : at === 0
            ? "start"
            : /[\W_]/.test(name[at - 1])
              ? "wordStart"
              : "within";
    return COSTS[fit] + Math.min(name.length >> 2, 15);
  };
}

/** With one letter more, fewer or other, or two swapped. @param {string} word */
function withOneTypo(word) {
  const letters = [...word.slice(0, 64)].map((letter) => letter.replace(/[\\^$.*+?()[\]{}|]/, "\\$&"));
  const spellings = letters.flatMap((letter, at) => {
    const before = letters.slice(0, at).join("");
    const after = (/** @type {number} */ skipped) => letters.slice(at + skipped).join("");
    return [`${before}.?${after(1)}`, `${before}.${after(0)}`, `${before}${letters[at + 1] ?? ""}${letter}${after(2)}`];
  });
  return new RegExp(spellings.join("|"));
}
