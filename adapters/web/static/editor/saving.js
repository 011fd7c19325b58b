// Saving, drafts and conflicts: the ways in which typed text is kept.

import { attempt, call, onSubmit, tell } from "../common.js";
import { ask } from "../dialogs.js";
import { dropDraft, guardUnsaved, keepDraft, leaveFor, resumeDraft } from "../drafts.js";
import { askToDiscard, askWhoseToKeep, draftIsBack, NO_ROOM } from "../versions.js";
import { showEntryWith } from "./lore.js";
import * as state from "./state.js";

const { address, form } = state;
const DRAFT = `persona:${state.id}`;
const SAVED = "Saved. The next reply uses it.";

/** False if the browser has no room. */
function storeDraft() {
  if (state.isUnsaved()) return keepDraft(DRAFT, state.currentDraft());
  dropDraft(DRAFT);
  return true;
}

function noteEdit() {
  form.querySelector("#unsaved").hidden = !state.isUnsaved();
  if (!storeDraft()) tell(form, NO_ROOM, true);
}

export async function load() {
  const persona = await state.readLatest();
  state.start(persona, resumeDraft(DRAFT));
  if (state.isUnsaved()) tell(form, draftIsBack(state.currentRevision() !== persona.revision));
}

/** Show what is saved now, in place of whatever is typed. */
async function reload() {
  state.start(await state.readLatest());
}

async function saveOver(edit, revision) {
  try {
    await state.send(edit, revision);
    tell(form, SAVED);
  } catch (refusal) {
    if (refusal.status === 409) return resolveConflict(refusal);
    if (refusal.status === 404) return bringBackAndSave();
    showEntryWith(refusal.problems?.[0].field);
    throw refusal;
  }
}

async function resolveConflict(conflict) {
  const theirs = await state.readLatest();
  const { changes } = await call("POST", `${address}/preview`, { edit: state.editOver(theirs), with_changes: true });
  const chosen = await askWhoseToKeep("This persona changed while you were editing", conflict, changes);
  if (chosen === "mine") return saveOver(state.editOver(theirs), conflict.answer.revision);
  await reload();
  tell(form, "This is their version. Yours is in the history.");
}

async function bringBackAndSave() {
  const question = { title: "This persona was removed while you were editing", body: "Your text is still here." };
  const choices = { yes: "Bring back and save" };
  if (!(await ask({ ...question, choices, cancel: "Keep editing" }))) throw new Error("Not saved: this persona is removed.");
  await call("POST", `${address}/restore`);
  await save();
}

async function discard() {
  if (await askToDiscard()) await reload();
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
addEventListener("pagehide", () => state.isUnsaved() && storeDraft()); // another tab may have discarded it
form.querySelector("#discard").addEventListener("click", () => attempt(form, discard));
document.querySelector("#try").addEventListener("click", tryInPlayground);
