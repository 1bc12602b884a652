// Finds assets, columns, owners and tags by name. Every word must match, and a typo counts only if nothing else does.

import { sortedBy } from "explorer/lists.js";
import { Names, NO_FIT, plain } from "explorer/names.js";

/** @import {Site} from "explorer/site.js" */
/** @typedef {{name: string, note: string, view: Partial<View>}} Hit */

const EXTRA_COSTS = { column: 25, test: 200 };
const MOST_WORDS = 6;

export class Search {
  /** @param {Site} site */
  constructor({ graph, people, tags }) {
    this.graph = graph;
    this.assetNames = new Names(graph.assets.name);
    this.assetIds = new Names(graph.assets.node_id);
    this.columnNames = new Names(graph.data.words);
    this.others = [
      ...Array.from(people, ([owner, [{ person, email, team }]]) => ({
        name: person,
        note: "owner",
        view: { owner },
        text: [person, email, team].join(" "),
      })),
      ...Array.from(tags.keys(), (tag) => ({ name: tag, note: "tag", view: { tag }, text: tag })),
    ];
    this.otherNames = new Names(this.others.map(({ text }) => text));
  }

  /** @param {string} text @param {number} most @returns {{hits: Hit[], total: number}} */
  find(text, most) {
    const node = this.graph.find(text.trim());
    if (node !== undefined) return { hits: [this.nodeHit(node)], total: 1 };
    const words = plain(text)
      .split(/[\s.]+/)
      .filter(Boolean)
      .slice(0, MOST_WORDS);
    if (!words.length) return { hits: [], total: 0 };
    const byName = this.matching(words, this.assetNames, false, most);
    if (byName.total) return byName;
    const byRelation = this.matching(words, this.assetIds, false, most);
    return byRelation.total ? byRelation : this.matching(words, this.assetNames, true, most);
  }

  /** @private @param {string[]} words @param {Names} assetNames @param {boolean} forgives @param {number} most */
  matching(words, assetNames, forgives, most) {
    const { graph } = this;
    const [inAssets, inColumns, inOthers] = [assetNames, this.columnNames, this.otherNames].map((names) =>
      words.map((word) => names.costsOf(word, forgives)),
    );
    /** @type {{cost: number, hit: Hit}[]} */
    let best = [];
    let total = 0;
    /** There may be a million, so only the best are kept. @param {number} cost @param {Hit | number} found */
    const offer = (cost, found) => {
      if (cost >= NO_FIT) return;
      total++;
      if (best.length === most && cost >= best[most - 1].cost) return;
      best = sortedBy([...best, { cost, hit: typeof found === "number" ? this.nodeHit(found) : found }], (each) => [
        each.cost,
      ]).slice(0, most);
    };
    this.others.forEach((other, place) =>
      offer(
        inOthers.reduce((sum, costs) => sum + costs[place], 0),
        other,
      ),
    );
    for (let asset = 0; asset < graph.assetCount; asset++) {
      const own = inAssets.map((costs) => costs[asset]);
      const level = graph.levelOf(asset);
      offer(
        own.reduce((sum, cost) => sum + cost, level + (graph.isTest(asset) ? EXTRA_COSTS.test : 0)),
        asset,
      );
      for (let column = graph.firstColumns[asset]; column < graph.firstColumns[asset + 1]; column++) {
        offer(
          columnCost(graph.data.columns.name[column - graph.assetCount], inColumns, own) + level + EXTRA_COSTS.column,
          column,
        );
      }
    }
    return { hits: best.map(({ hit }) => hit), total };
  }

  /** @private @param {number} node @returns {Hit} */
  nodeHit(node) {
    return { name: this.graph.nameOf(node), note: this.graph.typeOf(node), view: { node: this.graph.idOf(node) } };
  }
}

/** A word may fit its table's name instead, but one must fit its own. @param {number} name @param {Int16Array[]} inColumns @param {number[]} inAsset */
function columnCost(name, inColumns, inAsset) {
  let cost = 0;
  let isOwn = false;
  for (let word = 0; word < inColumns.length; word++) {
    isOwn ||= inColumns[word][name] < NO_FIT;
    cost += Math.min(inColumns[word][name], inAsset[word]);
  }
  return isOwn ? cost : NO_FIT;
}
