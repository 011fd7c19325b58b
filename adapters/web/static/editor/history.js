// Earlier versions: what each would change, and the way back to it.

import { attempt, call, element } from "../common.js";
import { changeList } from "../dialogs.js";
import { moment } from "../versions.js";
import { button, fold, hint, section } from "./controls.js";
import { showAgain } from "./manage.js";
import { settleUnsaved } from "./saving.js";
import { address, form } from "./state.js";

async function restore(version) {
  if (!(await settleUnsaved())) return;
  await call("POST", `${address}/versions/${version}/restore`);
  await showAgain("Restored. What it replaced is in the history.");
}

function comparison({ version, changes, problem, text }) {
  const file = text && fold("The file as it was", element("pre", {}, text));
  if (problem) return [element("p", { className: "notice bad" }, problem), file];
  return [
    changes.length ? changeList(changes, ["Now", "This version"]) : hint("It differs only in its comments or layout."),
    button("Restore this version", () => attempt(form, () => restore(version)), { className: "add quiet" }),
    file,
  ];
}

function row({ version, at, label }) {
  const body = element("div", { className: "stack" });
  const details = element("details", {}, element("summary", {}, label, element("small", {}, moment(at))), body);
  details.ontoggle = () => details.open && fill(body, `${address}/versions/${version}`, comparison);
  return details;
}

async function fill(box, from, draw) {
  try {
    box.replaceChildren(...draw(await call("GET", from)).filter(Boolean));
  } catch (refusal) {
    box.replaceChildren(element("p", { className: "notice bad" }, refusal.message));
  }
}

export function versions() {
  const rows = element("div", { className: "entries" });
  const none = element("p", { className: "empty" }, "No earlier versions yet.");
  fill(rows, `${address}/versions`, ({ items }) => (items.length ? items.map(row) : [none]));
  return [section("Earlier versions", "Every save keeps what it replaces. Open one to see what restoring it would change.", rows)];
}
