// The earlier versions of rules.yaml.

import { API, call, element } from "../common.js";
import { ask, changeList } from "../dialogs.js";
import { moment } from "../versions.js";

const VERSIONS = `${API}/rules/versions`;
const REASONS = { edited: "Saved here", found: "Written elsewhere", refused: "Not saved, because of a conflict" };

/** Shows the version beside the text in the editor. Resolves to its text, or to null. */
export async function askToOpen({ id, at }, typed, isUnsaved) {
  const { text } = await call("GET", `${VERSIONS}/${id}`);
  const names = [isUnsaved ? "In the editor, and not saved" : "In the editor", "This version"];
  const chosen = await ask({
    title: `The rules of ${moment(at)}`,
    body: changeList([{ label: "rules.yaml", before: typed, after: text }], names),
    choices: { open: isUnsaved ? "Replace my unsaved text" : "Open in the editor" },
    isRisky: isUnsaved,
  });
  return chosen && text;
}

function row(version, view) {
  const when = moment(version.at);
  const properties = { type: "button", className: "quiet", ariaLabel: `View ${when}`, onclick: () => view(version) };
  const about = element("span", {}, when, element("small", {}, REASONS[version.reason]));
  return element("div", { className: "version" }, about, element("button", properties, "View"));
}

export async function listVersions(place, view) {
  const none = element("p", { className: "hint" }, "Each save keeps the text that it replaces.");
  try {
    const { items } = await call("GET", VERSIONS);
    place.replaceChildren(...(items.length ? items.map((version) => row(version, view)) : [none]));
  } catch (refusal) {
    place.textContent = refusal.message;
  }
}
