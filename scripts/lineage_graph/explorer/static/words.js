// Small pieces of English.

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string[]} names */
export function firstFew(names, most = 5) {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}

/** `bi_dataset` gives "BI dataset". @param {string} code */
export function spaced(code) {
  return code.replaceAll("_", " ").replace(/\b(bi|sla)\b/g, (letters) => letters.toUpperCase());
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} isoTime */
export function readableTime(isoTime) {
  return `${isoTime.slice(0, 16).replace("T", " ")} UTC`;
}

/** @param {Impact} impact */
export function verdictWords({ verdict, is_blocked, findings = [] }) {
  const isAlsoBlocked = is_blocked && verdict !== "breaks" && verdict !== "blocked";
  return capitalised([verdict, ...(isAlsoBlocked ? ["blocked"] : []), ...findings].map(spaced).join(", "));
}

/** @param {string} verdict */
export function isDoubt(verdict) {
  return verdict.startsWith("may_");
}

/** One argument of a command, as a POSIX shell takes it. @param {string} text */
export function shellWord(text) {
  return /^\w[\w.:/@-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
