// The page of one persona: its tabs, and what starts it.

import { attempt, element } from "../common.js";
import { reveal } from "../forms.js";
import { character, life, moods, settings } from "./fields.js";
import { versions } from "./history.js";
import { lore, showEntryWith } from "./lore.js";
import { loreImporter } from "./lore_import.js";
import "./manage.js";
import { pictures } from "./pictures.js";
import { keyTest } from "./preview.js";
import { load } from "./saving.js";
import { form, get, getSaved } from "./state.js";
import { stockLines } from "./stock_lines.js";

/** `isLive` marks a tab that shows what the server holds, and so is drawn again whenever it is opened. */
const TABS = [
  { name: "Character", draw: character },
  { name: "Moods", draw: moods },
  { name: "Lore", draw: loreAndKeyTest },
  { name: "Life", draw: life },
  { name: "Lines", draw: stockLines },
  { name: "Pictures", draw: pictures, isLive: true },
  { name: "Settings", draw: settings },
  { name: "History", draw: versions, isLive: true },
].map(withElements);

function loreAndKeyTest() {
  const sections = [keyTest(), lore(loreImporter())];
  return get(["lorebook", "entries"]).length ? sections : sections.reverse();
}

function withElements(tab, index) {
  const key = tab.name.toLowerCase();
  const button = element("button", { type: "button", role: "tab", id: `${key}-tab` }, tab.name);
  const panel = element("div", { className: "stack", role: "tabpanel", id: `${key}-panel`, ariaLabel: tab.name, hidden: true });
  button.setAttribute("aria-controls", panel.id);
  button.onclick = () => open(TABS[index]);
  button.onkeydown = ({ key: pressed }) => {
    const next = { ArrowLeft: index - 1, ArrowRight: (index + 1) % TABS.length, Home: 0, End: -1 }[pressed];
    if (next === undefined) return;
    open(TABS.at(next));
    TABS.at(next).button.focus();
  };
  panel.addEventListener("reveal", () => open(TABS[index]));
  return { ...tab, key, button, panel };
}

function open(chosen) {
  for (const tab of TABS) {
    tab.panel.hidden = tab !== chosen;
    Object.assign(tab.button, { ariaSelected: String(tab === chosen), tabIndex: tab === chosen ? 0 : -1 });
  }
  history.replaceState(null, "", chosen === TABS[0] ? location.pathname : `#${chosen.key}`);
  drawLiveTab();
}

function drawLiveTab() {
  for (const tab of TABS) if (tab.isLive && !tab.panel.hidden) tab.panel.replaceChildren(...tab.draw());
}

/** A save may end in the middle of a word, so the caret is put back. */
function drawFields() {
  const { name, selectionStart, selectionEnd } = document.activeElement;
  for (const tab of TABS) if (!tab.isLive) tab.panel.replaceChildren(...tab.draw());
  showEntryWith(name);
  const input = name && form.elements.namedItem(name);
  if (!input) return;
  reveal(input);
  if (Number.isInteger(selectionStart)) input.setSelectionRange(selectionStart, selectionEnd);
}

form.addEventListener("replaced", drawFields);
form.addEventListener("stored", () => {
  document.querySelector("#name").textContent = getSaved(["name"]);
  document.title = `${getSaved(["name"])} · Moodring`;
  drawLiveTab();
});

await attempt(form, async () => {
  await load();
  form.querySelector("[role=tablist]").append(...TABS.map(({ button }) => button));
  form.querySelector("#panels").replaceChildren(...TABS.map(({ panel }) => panel));
  open(TABS.find(({ key }) => location.hash === `#${key}`) ?? TABS[0]);
});
