// Chooses the cards. Each step away from the roots is a fan, and what does not fit in a fan is folded into one card.

import { farEnd } from "explorer/graph.js";
import { add, sortedBy } from "explorer/lists.js";

/** @import {Graph} from "explorer/graph.js" */
/** @typedef {{key: string, assets: number[]}} Fold */
/** @typedef {Map<number, Line[]>} Fan for each asset, the lines by which it was reached */

const FAN = 6;
const UNFOLDED = 12;
export const DIRECTIONS = /** @type {const} */ (["up", "down"]);

export class Fans {
  /** @param {Graph} graph @param {Scope} scope @param {View} view */
  constructor(graph, scope, view) {
    this.graph = graph;
    this.scope = scope;
    this.view = view;
    /** Nearest first. @type {Set<number>} */
    this.shown = new Set();
    /** @type {Map<number, Fold>} */
    this.foldOf = new Map();
    /** The lines that lead into or out of a fold. @type {Line[]} */
    this.foldLines = [];
    /** How many steps are shown, and whether there are more. */
    this.reach = { up: { steps: 0, hasMore: false }, down: { steps: 0, hasMore: false } };
    /** The pairs of assets that a step joins. @type {Set<number>} */
    this.steps = new Set();
    this.picked = view.pick === undefined ? undefined : graph.find(view.pick);

    const fans = this.rings();
    const route = this.routeToPicked(fans.values());
    for (const [key, fan] of fans) this.place(key, fan, route);
    for (const key of view.grow) this.grow(key);
  }

  /** The two assets of a line, as one number. @param {Line} line */
  pairOf({ from, to }) {
    return this.graph.assetOf(from) * this.graph.assetCount + this.graph.assetOf(to);
  }

  /** The neighbours that are neither shown nor folded. @param {Direction} direction @param {number} asset */
  beyond(direction, asset) {
    return this.fanFrom(direction, [asset], (other) => this.shown.has(other) || this.foldOf.has(other));
  }

  /** @private */
  rings() {
    const { roots, marks, steps } = this.scope;
    /** @type {Map<string, Fan>} */
    const fans = new Map([["start", new Map(roots.map((root) => [root, []]))]]);
    const placed = new Set(roots);
    for (const direction of DIRECTIONS) {
      const seen = new Set(roots);
      const reach = this.reach[direction];
      for (let ring = roots; ; reach.steps++) {
        const fan = this.fanFrom(direction, ring, (asset) => seen.has(asset));
        reach.hasMore = fan.size > 0;
        if (!fan.size || reach.steps >= (this.view[direction] ?? steps[direction])) break;
        ring = [...fan.keys()];
        for (const asset of ring) {
          if (placed.has(asset)) fan.delete(asset);
          seen.add(asset);
          placed.add(asset);
        }
        fans.set(`${direction}${reach.steps + 1}`, fan);
      }
    }
    // An asset that has a verdict is never left out, even if no line leads to it.
    const isWhole = !this.reach.up.hasMore && !this.reach.down.hasMore;
    const others = [...marks.keys()].filter((asset) => isWhole && !placed.has(asset) && !this.graph.isTest(asset));
    return fans.set("others", new Map(others.map((asset) => [asset, []])));
  }

  /** @private @param {Direction} direction @param {number[]} assets @param {(asset: number) => boolean} isKnown */
  fanFrom(direction, assets, isKnown) {
    /** @type {Fan} */
    const fan = new Map();
    for (const asset of assets) {
      for (const line of this.scope.linesOn(direction, asset)) {
        const other = this.graph.assetOf(farEnd(direction, line));
        if (!isKnown(other)) add(fan, other, line);
      }
    }
    return fan;
  }

  /** @private @param {Iterable<Fan>} fans */
  routeToPicked(fans) {
    const route = new Set(this.picked === undefined ? [] : [this.graph.assetOf(this.picked)]);
    const all = [...fans];
    for (const asset of route) {
      const line = all.find((fan) => fan.has(asset))?.get(asset)?.[0];
      if (line) route.add(this.graph.assetOf(line.from)).add(this.graph.assetOf(line.to));
    }
    return route;
  }

  /** @private @param {string} key a direction and an asset's id */
  grow(key) {
    const direction = key.startsWith("up:") ? "up" : "down";
    const asset = this.graph.assetsById.get(key.slice(direction.length + 1));
    if (asset !== undefined && this.shown.has(asset)) this.place(key, this.beyond(direction, asset), new Set());
  }

  /** @private @param {string} key @param {Fan} fan @param {Set<number>} route */
  place(key, fan, route) {
    const { graph, scope, shown } = this;
    const isJoined = (/** @type {Line} */ { from, to }) =>
      shown.has(graph.assetOf(from)) || shown.has(graph.assetOf(to));
    const joined = new Set([...fan].flatMap(([asset, lines]) => (lines.some(isJoined) ? asset : [])));
    const ranked = sortedBy(fan.keys(), (asset) => [
      scope.marks.get(asset)?.rank ?? 0,
      joined.has(asset) ? 0 : 1,
      graph.levelOf(asset),
      asset,
    ]);
    const room = FAN + UNFOLDED * this.view.more.filter((each) => each === key).length;
    /** @type {Fold} */
    const fold = { key, assets: [] };
    ranked.forEach((asset, place) => {
      if (place < room || ranked.length <= room + 2 || route.has(asset)) {
        shown.add(asset);
        for (const line of fan.get(asset) ?? []) this.steps.add(this.pairOf(line));
        if (!joined.has(asset)) this.foldLines.push(...(fan.get(asset) ?? []).slice(0, 1));
      } else {
        fold.assets.push(asset);
        this.foldOf.set(asset, fold);
        for (const line of fan.get(asset) ?? []) this.foldLines.push(line);
      }
    });
  }
}
