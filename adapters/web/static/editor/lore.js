// The lorebook. An entry's fields are made only when it is opened, so that a large book stays quick.

import { element } from "../common.js";
import { button, columns, fold, hint, itemButtons, number, section, text, tick } from "./controls.js";
import { entryFields } from "./lore_entry.js";
import { choices, get, set } from "./state.js";

const ENTRIES = ["lorebook", "entries"];
const PAGE = 20;

const search = element("input", { type: "search", placeholder: "A title, key or text", oninput: () => draw(0) });
const finder = element("label", {}, "Find an entry", search);
const rows = element("div", { className: "entries" });
const paging = element("div", { className: "actions" });

export const titleOf = (entry, index) => entry.name || entry.keys[0] || `Entry ${index + 1}`;

function summaryOf(index) {
  const entry = get([...ENTRIES, index]);
  const when = !entry.enabled ? "Switched off" : entry.constant ? "Always on" : entry.keys.join(", ") || "No keys yet";
  return [element("bdi", { className: entry.enabled ? "" : "faint" }, titleOf(entry, index)), element("small", {}, when)];
}

function row(index, isOpen) {
  const summary = element("summary", {}, ...summaryOf(index));
  const details = element("details", { open: isOpen, oninput: () => summary.replaceChildren(...summaryOf(index)) }, summary);
  const fill = () => {
    if (details.children.length > 1) return;
    const name = `Lore entry ${index + 1}`;
    const redraw = (to) => (to === undefined ? draw(shownFrom) : showEntry(to));
    const fields = entryFields([...ENTRIES, index], name);
    details.append(element("div", { className: "stack" }, ...fields, itemButtons(ENTRIES, index, name, redraw)));
  };
  details.ontoggle = fill;
  if (isOpen) fill();
  return details;
}

let shownFrom = 0;

function draw(from, opened) {
  const wanted = search.value.trim().toLowerCase();
  const matches = ({ name, keys, content }) => [name, ...keys, content].some((part) => part.toLowerCase().includes(wanted));
  const found = get(ENTRIES).flatMap((entry, index) => (!wanted || matches(entry) ? [index] : []));
  shownFrom = from < found.length ? from : Math.max(from - PAGE, 0);
  const shown = found.slice(shownFrom, shownFrom + PAGE);
  rows.replaceChildren(...shown.map((index) => row(index, index === opened)));
  if (!shown.length) rows.append(element("p", { className: "empty" }, wanted ? "No entry has that." : "No lore yet."));
  finder.hidden = !wanted && found.length < PAGE / 2;

  const turner = (label, to) => {
    const turn = () => {
      draw(to);
      rows.querySelector("summary").focus();
    };
    return button(label, turn, { disabled: !(to in found) });
  };
  const place = hint(`${shownFrom + 1} to ${shownFrom + shown.length} of ${found.length.toLocaleString("en")}`);
  paging.replaceChildren(turner("Previous", shownFrom - PAGE), turner("Next", shownFrom + PAGE), place);
  paging.hidden = found.length <= PAGE;
}

export function showEntry(index) {
  search.value = "";
  draw(index - (index % PAGE), index);
  rows.querySelector("[open] > summary")?.focus();
}

/** A lore entry's field is only in the page while the entry is open. */
export function showEntryWith(field = "") {
  const [, index] = field.match(/^lorebook\.entries\.(\d+)/) ?? [];
  if (index) showEntry(Number(index));
}

function addEntry() {
  set(ENTRIES, [...get(ENTRIES), choices.new_entry]);
  showEntry(get(ENTRIES).length - 1);
  rows.querySelector("[open] textarea").focus();
}

export function lore(importer) {
  draw(shownFrom);
  return section(
    "Lore",
    "Background that enters the prompt only when one of its keys comes up.",
    finder,
    rows,
    paging,
    element("div", { className: "actions" }, button("+ Add entry", addEntry), importer),
    fold(
      "Lorebook settings",
      text(["lorebook", "name"], "Lorebook's title"),
      columns(
        number(["lorebook", "scan_depth"], "Messages searched for keys"),
        number(["lorebook", "token_budget"], "Most tokens of lore", { blank: null, placeholder: "All that fit" }),
      ),
      tick(["lorebook", "recursive_scanning"], "An entry's text can bring in other entries"),
      tick(["lorebook", "macros_in_recursion"], "For that, fill in its macros first"),
      tick(["lorebook", "nearest_first"], "Give room first to what the messages name"),
    ),
  );
}
