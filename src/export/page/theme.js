// Light or dark: as it was last chosen here, else as the system has it.

import { recall, remember } from "./storage.js";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export function chooseTheme() {
  document.documentElement.dataset.theme = recall("theme") ?? (prefersDark.matches ? "dark" : "light");
  prefersDark.onchange = chooseTheme;
}

export function toggleTheme() {
  remember("theme", document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  chooseTheme();
}
