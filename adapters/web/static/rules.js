// The Rules page: editing rules.yaml, replaying it and saving it.

import { CodeBox } from "./code_box.js";
import { API, attempt, call, element, onSubmit, tell } from "./common.js";
import { ask, changeList } from "./dialogs.js";
import { draftOf, dropDraft, guardUnsaved, keepDraft, leaveFor } from "./drafts.js";
import { moment, replayReport } from "./replay.js";

const RULES = `${API}/rules`;
const CHECK_AFTER_MS = 400;
const REASONS = { edited: "Saved here", found: "Written elsewhere", refused: "Not saved, because of a conflict" };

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

async function check() {
  clearTimeout(checking);
  const text = box.text;
  const { mistakes } = await call("POST", `${RULES}/check`, { text });
  if (text === box.text) showMistakes(mistakes);
  return mistakes;
}

async function refuseMistakes(outcome) {
  const [first] = await check();
  if (!first) return;
  box.goTo(first.line);
  throw new Error(`${outcome} Fix line ${first.line} first.`);
}

function edited() {
  if (isUnsaved()) keepDraft("rules", { text: box.text, revision });
  else dropDraft("rules");
  tell(form, "");
  showState();
  clearTimeout(checking);
  checking = setTimeout(() => check().catch((refusal) => tell(form, refusal.message, true)), CHECK_AFTER_MS);
}

/** `sent` is what was in the box when the request began. Anything typed since stays. */
function adopt(answer, sent = box.text) {
  [file, revision] = [answer, answer.revision];
  if (sent === box.text) {
    if (isUnsaved()) box.text = savedText();
    showMistakes(file.mistakes);
  }
  // Another tab's draft is left alone.
  if (isUnsaved()) keepDraft("rules", { text: box.text, revision });
  else if (draftOf("rules")?.text === sent) dropDraft("rules");
  showState();
  listVersions().catch((refusal) => (part("versions").textContent = refusal.message));
}

const compared = (names, before, after) => changeList([{ label: "rules.yaml", before, after }], names);

async function save() {
  await refuseMistakes("Nothing was saved.");
  const text = box.text;
  try {
    adopt(await call("PUT", RULES, { text, revision }), text);
    tell(form, "Saved. These rules decide the next message.");
  } catch (refusal) {
    if (refusal.status !== 409) throw refusal;
    await resolveConflict(text);
  }
}

async function resolveConflict(text) {
  const theirs = await call("GET", RULES);
  const words = element("p", {}, "Whichever you choose, the other text is kept under Earlier versions.");
  const choice = await ask({
    title: "The rules were changed elsewhere",
    body: element("div", { className: "stack" }, words, compared(["Saved meanwhile", "Yours"], theirs.text, text)),
    choices: { mine: "Save mine", theirs: "Keep theirs" },
  });
  if (!choice) throw new Error("Not saved: the rules were changed elsewhere. Your text is still here.");
  if (choice === "theirs") return adopt(theirs, text);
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
  if (isUnsaved() && !keepDraft("rules", { text: box.text, revision })) {
    throw new Error("The browser has no room to carry this text to the Playground. Save it first.");
  }
  leaveFor(isUnsaved() ? "/playground?unsaved=1" : "/playground");
}

async function discard() {
  const question = { title: "Discard your changes?", body: "The text goes back to what is saved.", isRisky: true };
  if (await ask({ ...question, choices: { yes: "Discard" } })) adopt(await call("GET", RULES));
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

async function openVersion({ id, at }) {
  const { text } = await call("GET", `${RULES}/versions/${id}`);
  const choice = await ask({
    title: `The rules of ${moment(at)}`,
    body: compared([isUnsaved() ? "In the editor, and not saved" : "In the editor", "This version"], box.text, text),
    choices: { open: isUnsaved() ? "Replace my unsaved text" : "Open in the editor" },
    isRisky: isUnsaved(),
  });
  if (!choice) return;
  box.text = text;
  box.goTo(1);
  edited();
  tell(form, "This version is in the editor. Save to restore it.");
}

async function listVersions() {
  const { items } = await call("GET", `${RULES}/versions`);
  const rows = items.map((version) => {
    const when = moment(version.at);
    const onclick = () => attempt(form, () => openVersion(version));
    const view = element("button", { type: "button", className: "quiet", ariaLabel: `View ${when}`, onclick }, "View");
    const about = element("span", {}, when, element("small", {}, REASONS[version.reason]));
    return element("div", { className: "version" }, about, view);
  });
  const none = element("p", { className: "hint" }, "Each save keeps the text that it replaces.");
  part("versions").replaceChildren(...(rows.length ? rows : [none]));
}

const draft = draftOf("rules");
adopt(JSON.parse(form.dataset.file));
if (draft) {
  box.text = draft.text;
  // It keeps its own revision, so that saving it over a newer file is a conflict.
  if (isUnsaved()) revision = draft.revision;
  edited();
  if (isUnsaved()) tell(form, "Your unsaved text is back.");
}

guardUnsaved(isUnsaved);
box.input.addEventListener("input", edited);
onSubmit(form, save);
for (const [id, action] of Object.entries({ run: replay, try: tryInPlayground, discard, reset: backToDefaults })) {
  part(id).addEventListener("click", () => attempt(form, action));
}
part("limit").addEventListener("change", () => replayed !== undefined && attempt(form, replay));
