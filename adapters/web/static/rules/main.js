// The Rules page: editing rules.yaml, replaying it and saving it.

import { callInSession } from "../api.js";
import { API, attempt, call, element, onSubmit, tell } from "../common.js";
import { ask } from "../dialogs.js";
import { dropDraft, guardUnsaved, keepDraft, leaveFor, resumeDraft } from "../drafts.js";
import { askToDiscard, askWhoseToKeep, draftIsBack, NO_ROOM } from "../versions.js";
import { CodeBox } from "./code_box.js";
import { askToOpen, listVersions } from "./history.js";
import { replayReport } from "./replay.js";

const RULES = `${API}/rules`;
const CHECK_AFTER_MS = 400;

const part = (id) => document.getElementById(id);
const form = part("rules");
const box = new CodeBox(form.querySelector(".code"));

let file; // as the server last told of it
let revision; // of the file that the text in the box started from
let replayed; // the text behind the replay on show
let checking;

// A text box gives every line break as \n.
const savedText = () => (file.text ?? form.dataset.template).replaceAll(/\r\n?/g, "\n");
const isUnsaved = () => box.text !== savedText();

function showState() {
  const saved = file.mistakes.length ? "The saved file has a mistake, so it is not in use" : "In use";
  const atRest = file.text === null ? "No file yet, so the defaults are in use" : saved;
  part("state").textContent = isUnsaved() ? "Not saved yet" : atRest;
  part("discard").hidden = !isUnsaved();
  part("reset").hidden = file.text === null;
  part("outdated").hidden = replayed === undefined || replayed === box.text;
}

function showMistakes(mistakes) {
  const buttons = mistakes.map(({ line, message }) =>
    element("button", { type: "button", onclick: () => box.goTo(line) }, element("b", {}, `Line ${line}`), " ", message),
  );
  part("mistakes").replaceChildren(...buttons);
  box.mark(mistakes.map(({ line }) => line));
}

async function check(request) {
  clearTimeout(checking);
  const text = box.text;
  const { mistakes } = await request("POST", `${RULES}/check`, { text });
  if (text === box.text) showMistakes(mistakes);
  return mistakes;
}

async function refuseMistakes(outcome) {
  const [first] = await check(call);
  if (!first) return;
  box.goTo(first.line);
  throw new Error(`${outcome} Fix line ${first.line} first.`);
}

/** It never asks for the token, since a dialog in mid-sentence would take the typing. */
function checkQuietly() {
  check(callInSession).catch(({ status, message }) => tell(form, status === 401 ? "Save to sign in again." : message, true));
}

/** False if the browser has no room. */
function storeDraft() {
  if (isUnsaved()) return keepDraft("rules", { text: box.text, revision });
  dropDraft("rules");
  return true;
}

function edited() {
  tell(form, storeDraft() ? "" : NO_ROOM, true);
  showState();
  clearTimeout(checking);
  checking = setTimeout(checkQuietly, CHECK_AFTER_MS);
}

/** `sent` is what was in the box when the request began. Anything typed since stays. */
function adopt(answer, sent = box.text) {
  [file, revision] = [answer, answer.revision];
  if (sent === box.text) {
    if (isUnsaved()) box.text = savedText();
    showMistakes(file.mistakes);
  }
  storeDraft();
  showState();
  listVersions(part("versions"), (version) => attempt(form, () => openVersion(version)));
}

async function save() {
  await refuseMistakes("Nothing was saved.");
  const text = box.text;
  try {
    adopt(await call("PUT", RULES, { text, revision }), text);
    tell(form, "Saved. These rules decide the next message.");
  } catch (refusal) {
    if (refusal.status !== 409) throw refusal;
    await resolveConflict(refusal, text);
  }
}

async function resolveConflict(conflict, text) {
  const theirs = await call("GET", RULES);
  const changes = [{ label: "rules.yaml", before: theirs.text, after: text }];
  const chosen = await askWhoseToKeep("The rules changed while you were editing", conflict, changes);
  if (chosen === "theirs") return adopt(theirs, text);
  revision = theirs.revision;
  return save();
}

async function replay() {
  await refuseMistakes("Nothing was replayed.");
  const text = box.text;
  const report = await call("POST", `${RULES}/replay`, { text, limit: Number(part("limit").value) });
  replayed = text;
  part("results").replaceChildren(...replayReport(report));
  showState();
  part("replay").focus({ preventScroll: true });
  part("replay").scrollIntoView({ block: "start" });
}

async function tryInPlayground() {
  await refuseMistakes("It cannot be tried yet.");
  if (!storeDraft()) throw new Error(NO_ROOM);
  leaveFor(isUnsaved() ? "/playground?unsaved=1" : "/playground");
}

async function discard() {
  if (await askToDiscard()) adopt(await call("GET", RULES));
}

async function backToDefaults() {
  const unsaved = isUnsaved() ? " Your unsaved text stays in the editor." : "";
  const body = `The defaults decide the next message. Your file is kept under Earlier versions.${unsaved}`;
  if (!(await ask({ title: "Go back to the defaults?", body, choices: { yes: "Use the defaults" }, isRisky: true }))) return;
  const answer = await call("DELETE", `${RULES}?revision=${file.revision}`).catch(async (refusal) => {
    if (refusal.status === 409 && !isUnsaved()) adopt(await call("GET", RULES));
    throw refusal;
  });
  adopt(answer, isUnsaved() ? null : box.text);
  tell(form, "The defaults are in use.");
}

async function openVersion(version) {
  const text = await askToOpen(version, box.text, isUnsaved());
  if (text === null) return;
  box.text = text;
  box.goTo(1);
  edited();
  tell(form, "This version is in the editor. Save to restore it.");
}

adopt(JSON.parse(form.dataset.file));
const draft = resumeDraft("rules");
if (draft) {
  box.text = draft.text;
  // It keeps its own revision, so that saving it over a newer file is a conflict.
  if (isUnsaved()) revision = draft.revision;
  edited();
  if (isUnsaved()) tell(form, draftIsBack(revision !== file.revision));
}

guardUnsaved(isUnsaved);
addEventListener("pagehide", storeDraft); // another tab may have discarded it
box.input.addEventListener("input", edited);
onSubmit(form, save);
for (const [id, action] of Object.entries({ run: replay, try: tryInPlayground, discard, reset: backToDefaults })) {
  part(id).addEventListener("click", () => attempt(form, action));
}
part("limit").addEventListener("change", () => replayed !== undefined && attempt(form, replay));
