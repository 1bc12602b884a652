// How well a typed word fits each of many names. A lower cost is a better fit.

export const NO_FIT = 10_000;
const COSTS = { whole: 0, start: 20, wordStart: 30, within: 50, typo: 80 };
const REMEMBERED = 24;

export class Names {
  /** @param {(string | null)[]} names */
  constructor(names) {
    this.names = names.map((name) => plain(name ?? ""));
    /** While someone types, only the last word changes. @type {Map<string, Int16Array>} */
    this.known = new Map();
  }

  /** @param {string} word @param {boolean} forgives one typo */
  costsOf(word, forgives) {
    const key = `${forgives} ${word}`;
    let costs = this.known.get(key);
    if (!costs) {
      const hasTypo = forgives && word.length > 3 ? typoTest(word) : undefined;
      costs = new Int16Array(this.names.length).map((_, place) => costOf(word, this.names[place], hasTypo));
      if (this.known.size === REMEMBERED) this.known.clear();
      this.known.set(key, costs);
    }
    return costs;
  }
}

/** Without case, accents or quotes. @param {string} text */
export function plain(text) {
  return /^[a-z0-9_.]*$/.test(text)
    ? text
    : text
        .toLowerCase()
        .normalize("NFD")
        .replace(/[\p{M}"]/gu, "");
}

/** Of equal fits, the shorter name is better. @param {string} word @param {string} name @param {(name: string) => boolean} [hasTypo] */
function costOf(word, name, hasTypo) {
  const at = name.indexOf(word);
  const length = Math.min(name.length >> 2, 15);
  if (at < 0) return hasTypo?.(name) ? COSTS.typo + length : NO_FIT;
  if (at === 0) return (name === word ? COSTS.whole : COSTS.start) + length;
  return (/[\W_]/.test(name[at - 1]) ? COSTS.wordStart : COSTS.within) + length;
}

/** Whether a name has the word with one letter more, fewer or other, or two swapped. @param {string} word */
function typoTest(word) {
  const typed = [...word].slice(0, 64);
  const letters = typed.map((letter) => letter.replace(/[\\^$.*+?()[\]{}|]/, "\\$&"));
  const spellings = letters.flatMap((letter, at) => {
    const before = letters.slice(0, at).join("");
    const after = (/** @type {number} */ skipped) => letters.slice(at + skipped).join("");
    return [`${before}.?${after(1)}`, `${before}.${after(0)}`, `${before}${letters[at + 1] ?? ""}${letter}${after(2)}`];
  });
  const pattern = new RegExp(spellings.join("|"));
  // One typo leaves a side of the middle letter whole, and that is much quicker to look for.
  const middle = typed.length >> 1;
  const [left, right] = [typed.slice(0, middle).join(""), typed.slice(middle + 1).join("")];
  return (/** @type {string} */ name) => (name.includes(left) || name.includes(right)) && pattern.test(name);
}
