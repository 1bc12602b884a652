// What a site knows beyond its nodes and edges. Each asset's details are read when they are first asked for.

import { load } from "explorer/data.js";
import { Graph } from "explorer/graph.js";
import { add, grouped } from "explorer/lists.js";
import { counted, firstFew, readableTime } from "explorer/words.js";

const UNSEEN_READERS = ["unmapped_system", "unknown_reader"];

export class Site {
  /** @param {SiteStart} start */
  static async open(start) {
    const { graph, site } = /** @type {{graph: GraphData, site: SiteData}} */ (await load(start.folder, "graph"));
    return new Site(start, new Graph(graph), site);
  }

  /** @param {SiteStart} start @param {Graph} graph @param {SiteData} data */
  constructor(start, graph, data) {
    this.start = start;
    this.graph = graph;
    this.data = data;
    /** @type {Map<number, Promise<Record<number, Details | undefined>>>} */
    this.parts = new Map();
    this.tags = new Map(Object.entries(data.tags));
    this.gapsOf = grouped(data.coverage, (gap) => gap.node);
    this.people = grouped(data.owners, personKey);
    /** @type {Map<number, Owner[]>} */
    this.ownersOf = new Map();
    for (const owner of data.owners) for (const asset of owner.assets) add(this.ownersOf, asset, owner);
    /** For each node, its tags and whether each is only a guess. @type {Map<number, Map<string, boolean>>} */
    this.tagsOf = new Map();
    for (const [tag, carriers] of this.tags) {
      for (const [node, , isGuess] of carriers) {
        const own = this.tagsOf.get(node) ?? new Map();
        this.tagsOf.set(node, own.set(tag, isGuess && (own.get(tag) ?? true)));
      }
    }
  }

  /** @param {number} node @returns {Promise<Details>} */
  async detailsOf(node) {
    const number = Math.floor(this.graph.assetOf(node) / this.data.assets_per_part);
    const part =
      this.parts.get(number) ?? /** @type {Promise<Record<number, Details>>} */ (load(this.start.folder, `${number}`));
    this.parts.set(number, part);
    try {
      return (await part)[node] ?? {};
    } catch (error) {
      this.parts.delete(number);
      throw error;
    }
  }

  /** @param {number} asset */
  unseenReadersOf = (asset) =>
    (this.data.asset_blind_spots[asset] ?? []).flatMap(({ gap, name }) => (UNSEEN_READERS.includes(gap) && name) || []);

  /**
   * Those that hold because these assets are touched. A guessed use says why one may break, so it holds only then.
   * @param {number[]} assets @param {Set<number>} [mayBreak] @returns {BlindSpot[]}
   */
  blindSpotsOf(assets, mayBreak) {
    const spots = assets
      .flatMap((asset) => (this.data.asset_blind_spots[asset] ?? []).map((spot) => ({ ...spot, asset })))
      .filter(({ gap, asset }) => gap !== "guessed_use" || mayBreak?.has(asset));
    const ofSystems = spots.filter(({ gap }) => gap === "unmapped_system");
    const systems = Array.from(grouped(ofSystems, ({ name }) => name).values(), (own) => ({
      ...own[0],
      reason: own[0].reason + firstFew(own.map(({ asset }) => this.graph.nameOf(asset))),
    }));
    return [...systems, ...spots.filter(({ gap }) => gap !== "unmapped_system")];
  }

  /** Why it is not known which columns these assets use. @param {number[]} assets */
  coverageOf(assets) {
    return assets.flatMap((asset) => this.gapsOf.get(asset) ?? []);
  }

  /** Those of every answer, as of now. */
  blindSpots() {
    const isStale = (/** @type {Feed} */ feed) =>
      feed.is_stale || Date.now() - Date.parse(feed.data_through) > feed.max_age_hours * 3_600_000;
    return [...staleSpots(this.start.feeds.filter(isStale)), ...this.data.blind_spots];
  }
}

/** @param {Person} person */
export function personKey(person) {
  return (person.email ?? person.person).toLowerCase();
}

/** A project's parts go stale together, so they share a line. @param {Feed[]} feeds @returns {BlindSpot[]} */
export function staleSpots(feeds) {
  return Array.from(
    grouped(feeds, (feed) => feed.project),
    ([name, stale]) => {
      const since = readableTime(stale.map((feed) => feed.data_through).sort()[0]);
      const names = stale.map((feed) => feed.feed).join(", ");
      const reason = `this page has nothing newer than ${since} from ${counted(stale.length, "feed")} (${names}), which is stale`;
      return { gap: "stale_feed", name, reason };
    },
  );
}
