// What an import asks. Each question is about one file, so no answer is left over for the next.

import { element } from "./common.js";
import { ask, changeList } from "./dialogs.js";

const listed = () => [...document.querySelectorAll(".cast article")].map((card) => card.dataset);

export const labelOf = (id) => listed().find((persona) => persona.id === id)?.label ?? id;

/** Resolves to the chosen key and persona. */
async function askWhich({ title, words, ids, choices }) {
  const options = ids.map((id) => element("option", { value: id }, labelOf(id)));
  const select = element("select", {}, ...options);
  const body = element("div", { className: "stack" }, element("p", {}, words), element("label", {}, "Persona", select));
  return [await ask({ title, body, choices }), select.value];
}

export async function askWhereToAdd(file, words) {
  const ids = listed().map(({ id }) => id);
  const [choice, id] = await askWhich({ title: `Add ${file.name}`, words, ids, choices: { add: "Add" } });
  return choice && id;
}

export function askWhichToUpdate(plan) {
  return askWhich({
    title: `Update which ${plan.name}?`,
    words: "Several were imported under this name. You will see what changes before it does.",
    ids: plan.updatable,
    choices: { update: "Show changes", both: "Keep all" },
  });
}

export function askToUpdate(plan, { canKeepBoth }) {
  const words = "Whatever is not listed here stays as it is, and so do everyone's scores and memories.";
  return ask({
    title: `Update ${plan.label}?`,
    body: element("div", { className: "stack" }, element("p", { className: "faint" }, words), changeList(plan.changes)),
    choices: canKeepBoth ? { update: "Update", both: "Keep both" } : { update: "Update" },
  });
}

export function askToKeepBoth(plan) {
  return ask({
    title: `There is already a ${plan.name}`,
    body: `That one stays as it is, and still answers to the name. This card would be added as ${plan.label}.`,
    choices: { both: "Keep both" },
  });
}
