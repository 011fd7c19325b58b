// Saving, drafts and conflicts: the ways in which typed text is kept.

import { attempt, call, element, onSubmit, tell } from "../common.js";
import { ask, changeList } from "../dialogs.js";
import { draftOf, dropDraft, guardUnsaved, keepDraft, leaveFor } from "../drafts.js";
import { showEntry } from "./lore.js";
import * as state from "./state.js";

const { address, form } = state;
const DRAFT = `persona:${state.id}`;
const SAVED = "Saved. The next reply uses it.";

let hasDraft = false;

/** False if the browser has no room. A tab with nothing unsaved leaves another tab's draft alone. */
function storeDraft() {
  const hadDraft = hasDraft;
  hasDraft = state.isUnsaved();
  if (hasDraft) return keepDraft(DRAFT, { edit: state.currentEdit(), revision: state.currentRevision() });
  if (hadDraft) dropDraft(DRAFT);
  return true;
}

function noteEdit() {
  const isKept = storeDraft();
  form.querySelector("#unsaved").hidden = !state.isUnsaved();
  if (!isKept) tell(form, "These changes are too large for the browser to keep as a draft. Save them soon.", true);
}

export async function load() {
  const draft = draftOf(DRAFT);
  hasDraft = Boolean(draft);
  state.start(await state.readLatest(), draft);
  if (state.isUnsaved()) tell(form, "Your unsaved changes from earlier are back. Save or discard them.");
}

/** Show what is saved now, in place of whatever is typed. */
export async function reload() {
  state.start(await state.readLatest());
}

async function saveOver(edit, revision) {
  try {
    await state.send(edit, revision);
    tell(form, SAVED);
  } catch (refusal) {
    if (refusal.status === 409) return resolveConflict(refusal);
    const entry = refusal.problems?.[0].field.match(/^lorebook\.entries\.(\d+)/);
    if (entry) showEntry(Number(entry[1]));
    throw refusal;
  }
}

async function resolveConflict(conflict) {
  const theirs = await state.readLatest();
  const edit = state.editOver(theirs);
  const { changes } = await call("POST", `${address}/preview`, { edit, with_changes: true });
  const explanation = "Whichever you choose, the other stays in the history.";
  const chosen = await ask({
    title: "This persona changed while you were editing",
    body: element(
      "div",
      { className: "stack" },
      element("p", {}, conflict.message),
      changeList(changes, ["Theirs", "Mine"]),
      element("p", { className: "hint" }, explanation),
    ),
    choices: { mine: "Keep mine", theirs: "Take theirs" },
    cancel: "Keep editing",
  });
  if (chosen === "mine") return saveOver(edit, conflict.answer.revision);
  if (!chosen) return tell(form, "Not saved. Your text is still here.", true);
  await reload();
  tell(form, "This is their version. Yours is in the history.");
}

async function discard() {
  const question = { title: "Discard your changes?", body: "The form goes back to what is saved.", isRisky: true };
  if (await ask({ ...question, choices: { yes: "Discard changes" } })) await reload();
}

const save = () => saveOver(state.currentEdit(), state.currentRevision());

/** For an action on the saved persona. False if there is still unsaved text afterwards. */
export async function settleUnsaved() {
  if (!state.isUnsaved()) return true;
  const chosen = await ask({
    title: "Save your changes first?",
    body: "This works on the saved persona. Whatever you save stays in its history.",
    choices: { save: "Save and continue", discard: "Discard changes" },
  });
  if (chosen) await (chosen === "save" ? save() : reload());
  return !state.isUnsaved();
}

function tryInPlayground(event) {
  if (!state.isUnsaved()) return;
  event.preventDefault();
  if (storeDraft()) leaveFor(`${event.currentTarget.href}&unsaved=1`);
  else tell(form, "These changes are too large to take to the Playground unsaved. Save them first.", true);
}

guardUnsaved(state.isUnsaved);
onSubmit(form, save);
form.addEventListener("edited", noteEdit);
form.addEventListener("input", () => tell(form, ""), { capture: true });
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.type === "search") event.preventDefault(); // it would save
});
addEventListener("pagehide", storeDraft); // another tab may have replaced the draft since
form.querySelector("#discard").addEventListener("click", () => attempt(form, discard));
document.querySelector("#try").addEventListener("click", tryInPlayground);
