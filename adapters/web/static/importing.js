// One file's import: a preview, any question that it raises, and then the import itself.

import { API, call } from "./common.js";
import { askToKeepBoth, askToUpdate, askWhereToAdd, askWhichToUpdate } from "./import_questions.js";

function send(file, options = {}) {
  return call("POST", `${API}/personas?${new URLSearchParams({ filename: file.name, ...options })}`, file);
}

const preview = (file, options) => send(file, { ...options, preview: true });

export const importCopy = (file) => send(file, { copy: true });

/** Resolves to the API's answer, or to null when the operator cancels. */
export async function importFile(file) {
  let plan;
  try {
    plan = await preview(file);
  } catch (refusal) {
    if (refusal.problems?.[0].field !== "into") throw refusal;
    const into = await askWhereToAdd(file, refusal.message);
    return into && importInto(file, into);
  }
  if (plan.updatable.length > 1) {
    const [choice, update] = await askWhichToUpdate(plan);
    return choice && (choice === "both" ? importCopy(file) : offerUpdate(file, { update }));
  }
  if (plan.updatable.length) return offerUpdate(file, { update: plan.updatable[0] });
  if (plan.outcome === "added" && plan.twins.length && !(await askToKeepBoth(plan))) return null;
  return send(file);
}

/** Only the file's lore, or its sprites. */
export async function importInto(file, into) {
  const plan = await preview(file, { into });
  const answer = await (plan.updatable.length ? offerUpdate(file, { into, replace: true }) : send(file, { into }));
  return answer && { ...answer, into };
}

async function offerUpdate(file, options) {
  const plan = await preview(file, options);
  if (plan.outcome === "unchanged") return plan;
  const choice = await askToUpdate(plan, { canKeepBoth: !options.into });
  if (choice !== "update") return choice && importCopy(file);
  return send(file, { ...options, revision: plan.revision });
}
