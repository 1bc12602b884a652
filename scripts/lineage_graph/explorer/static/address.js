// The address holds the whole view, and every move is a link, so that Back and sharing need no more.

const TEXTS = /** @type {const} */ (["node", "tag", "owner", "change", "pick", "lines"]);
const STEPS = /** @type {const} */ (["up", "down"]);
const LISTS = /** @type {const} */ (["grow", "more", "wide"]);

/** @param {string} hash @returns {View} */
export function viewAt(hash) {
  const given = new URLSearchParams(hash.slice(1).replaceAll("+", "%2B"));
  /** @type {View} */
  const view = { grow: given.getAll("grow"), more: given.getAll("more"), wide: given.getAll("wide") };
  for (const key of TEXTS) view[key] = given.get(key) || undefined;
  for (const key of STEPS) {
    const steps = given.get(key) ?? "";
    view[key] = steps === "all" ? Infinity : /^\d+$/.test(steps) ? Number(steps) : undefined;
  }
  return view;
}

/** @param {Partial<View>} view */
export function addressOf(view) {
  const pairs = [
    ...TEXTS.map((key) => [key, view[key]]),
    ...STEPS.map((key) => [key, view[key] === Infinity ? "all" : view[key]]),
    ...LISTS.flatMap((key) => (view[key] ?? []).map((value) => [key, value])),
  ];
  const given = pairs.flatMap(([key, value]) => (value === undefined ? [] : `${key}=${encodeURIComponent(value)}`));
  return `#${given.join("&")}`;
}

/** Two views with the same subject differ only in how much of it they show. @param {View} view */
export function subjectOf({ node, tag, owner, change }) {
  return addressOf({ node, tag, owner, change });
}
