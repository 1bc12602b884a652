// A reader that the graph cannot follow gets a card too, so that the picture does not end where knowledge does.

import { addressOf } from "explorer/address.js";
import { grouped } from "explorer/lists.js";
import { looseCard } from "explorer/picture/cards.js";
import { headPort } from "explorer/picture/wires.js";

/** @import {Card} from "explorer/picture/cards.js" */
/** @import {Wire} from "explorer/picture/wires.js" */
/** @import {Fans} from "explorer/picture/fans.js" */

const MOST = 4;
const KIND = { edge_type: "depends_on", detail: null, evidence: "inferred", is_opaque: true };

/** The panel lists them all. @param {Fans} fans @param {Card[]} drawn */
export function unseenReaders({ graph, scope, view }, drawn) {
  const reads = drawn.flatMap((card) => {
    const asset = graph.assetsById.get(card.key);
    return asset === undefined ? [] : (scope.unseenReadersOf?.(asset) ?? []).map((name) => ({ name, card }));
  });
  /** @type {Wire[]} */
  const wires = [];
  const cards = [...grouped(reads, ({ name }) => name)].slice(0, MOST).map(([name, own]) => {
    const mark = { words: "May read it", style: "doubted", rank: 0 };
    const reader = looseCard(
      { key: `unseen:${name}`, name, note: "not in the graph", href: addressOf(view), mark },
      "unseen",
    );
    for (const { card } of own.slice(0, MOST)) {
      wires.push({ from: headPort(card), to: headPort(reader), kind: KIND, isGuess: true, points: [] });
    }
    return reader;
  });
  return { cards, wires };
}
