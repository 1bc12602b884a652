// Grouping and sorting.

/**
 * @template Key, Value
 * @param {Map<Key, Value[]>} groups
 * @param {Key} key
 * @param {Value} value
 */
export function add(groups, key, value) {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

/**
 * @template Key, Value
 * @param {Iterable<Value>} values
 * @param {(value: Value) => Key} keyOf
 * @returns {Map<Key, Value[]>}
 */
export function grouped(values, keyOf) {
  const groups = new Map();
  for (const value of values) add(groups, keyOf(value), value);
  return groups;
}

/**
 * By the first number that differs, lowest first.
 * @template Value
 * @param {Iterable<Value>} values
 * @param {(value: Value) => number[]} keyOf
 */
export function sortedBy(values, keyOf) {
  const keyed = Array.from(values, (value) => ({ value, key: keyOf(value) }));
  keyed.sort((one, other) => {
    const place = one.key.findIndex((number, place) => number !== other.key[place]);
    return place < 0 ? 0 : one.key[place] - other.key[place];
  });
  return keyed.map(({ value }) => value);
}

/** @template Value @param {Iterable<Value>} values */
export function unique(values) {
  return [...new Set(values)];
}
