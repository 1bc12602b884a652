// Light or dark. It follows the system until the reader chooses.

import { button } from "explorer/dom.js";

export function themeButton() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const element = button("", () => apply(document.documentElement.dataset.theme !== "dark"));
  const apply = (/** @type {boolean} */ isDark) => {
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    element.textContent = isDark ? "Light" : "Dark";
    element.setAttribute("aria-label", `Switch to the ${isDark ? "light" : "dark"} theme`);
  };
  system.addEventListener("change", () => apply(system.matches));
  apply(system.matches);
  return element;
}
