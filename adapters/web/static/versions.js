// What the editor and the Rules page both say about the versions of a file.

import { ask, changeList } from "./dialogs.js";
import { element } from "./elements.js";

const MOMENT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone: "UTC" });

export const NO_ROOM = "These changes are too large for the browser to keep as a draft. Save them soon.";

export const moment = (at) => MOMENT.format(at * 1000);

export function draftIsBack(isStale) {
  const since = isStale ? " The saved version has changed since, so Save shows both." : "";
  return `Your unsaved changes from earlier are back. Save or discard them.${since}`;
}

export function askToDiscard() {
  const question = { title: "Discard your changes?", body: "The page goes back to what is saved.", isRisky: true };
  return ask({ ...question, choices: { yes: "Discard changes" } });
}

/** `changes` lead from theirs to mine. Resolves to "mine" or "theirs", and throws if neither is chosen. */
export async function askWhoseToKeep(title, conflict, changes) {
  const body = element(
    "div",
    { className: "stack" },
    element("p", {}, conflict.message),
    changeList(changes, ["Theirs", "Mine"]),
    element("p", { className: "hint" }, "Whichever you choose, the other is kept as an earlier version."),
  );
  const chosen = await ask({ title, body, choices: { mine: "Keep mine", theirs: "Take theirs" }, cancel: "Keep editing" });
  if (!chosen) throw new Error("Not saved. Your text is still here.");
  return chosen;
}
