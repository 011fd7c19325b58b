// The list of personas: importing, starting a new one, and undoing a removal.

import { API, call, dropMissingAvatars, element } from "./common.js";
import { askForText } from "./dialogs.js";
import { importCopy, importFile } from "./importing.js";

const zone = document.querySelector("#import");
const picker = zone.querySelector("[type=file]");
const results = document.querySelector("#results");
const addressOf = (id) => `/personas/${encodeURIComponent(id)}`;
let queue = Promise.resolve();

async function showList() {
  const response = await fetch(location.href).catch(() => null);
  const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
  const list = page.querySelector("#list");
  if (list) document.querySelector("#list").replaceWith(list);
  dropMissingAvatars();
}

function show(row, { words, notes = [], actions = [], isBad = false }) {
  const lines = notes.map((note) => element("small", {}, note));
  row.className = isBad ? "result bad" : "result";
  row.replaceChildren(
    element("div", { className: "grow" }, element("p", {}, words), ...lines),
    element("div", { className: "actions" }, ...actions),
  );
}

/** `work` resolves to what the row then shows. One runs at a time, since each may ask a question. */
function run(row, subject, work) {
  show(row, { words: `${subject}…` });
  queue = queue.then(async () => {
    const shown = await work().catch((refusal) => {
      const words = refusal.message.startsWith(subject) ? refusal.message : `${subject}: ${refusal.message}`;
      const canRetry = refusal.status !== 422 && refusal.status !== 413;
      return { words, isBad: true, actions: canRetry ? [action("Try again", row, subject, work)] : [] };
    });
    await showList();
    show(row, shown);
  });
}

function action(words, row, subject, work) {
  return element("button", { className: "quiet", onclick: () => run(row, subject, work) }, words);
}

function headline({ outcome, label, into, restored, portraits }) {
  if (outcome === "unchanged") return into ? `Already here: ${label} has all of that.` : `Already here: ${label}.`;
  if (into) return `Added the ${portraits ? "portraits" : "lore"} to ${label}.`;
  if (restored) return `${label} had been removed, and is back with your edits.`;
  return outcome === "added" ? `Imported ${label}.` : `Updated ${label}.`;
}

function report(row, file, answer) {
  if (!answer) return { words: `${file.name} was not imported.` };
  const { id, outcome, into, portraits, changes } = answer;
  const notes = [
    ...(portraits ? [`Mood portraits: ${portraits}.`] : []),
    ...answer.left_out.map((thing) => `Not carried over: ${thing}`),
    ...answer.cut.map((thing) => `Too long for the model's context, so cut from prompts: ${thing}`),
  ];
  const actions = [element("a", { href: addressOf(id) }, "Open")];
  if (answer.earlier_version) actions.push(action("Undo", row, answer.label, () => undoImport(answer)));
  if (outcome !== "unchanged") return { words: headline(answer), notes, actions };
  if (!into) actions.push(action("Add a copy", row, file.name, async () => report(row, file, await importCopy(file))));
  return { words: headline(answer), notes: changes.map(({ label }) => `Added what was missing: ${label}`), actions };
}

async function undoImport({ id, label, earlier_version: version }) {
  await call("POST", `${API}${addressOf(id)}/versions/${version}/restore`);
  return { words: `${label} is as before the import.` };
}

function newRow() {
  return results.appendChild(element("div"));
}

function importAll(files) {
  if (!files.length) return;
  queue = queue.then(() => results.replaceChildren());
  for (const file of files) {
    const row = element("div");
    queue = queue.then(() => results.append(row));
    run(row, file.name, async () => report(row, file, await importFile(file)));
  }
}

function undoRemoval({ restore: id, name }) {
  results.replaceChildren();
  run(newRow(), name, async () => {
    await call("POST", `${API}${addressOf(id)}/restore`);
    return { words: `${name} is back.`, actions: [element("a", { href: addressOf(id) }, "Open")] };
  });
}

document.querySelector("#new").addEventListener("click", async () => {
  const use = (name) => call("POST", `${API}/personas/new`, { name });
  const made = await askForText({ title: "New character", label: "Name", action: "Create", use });
  if (made) location.assign(addressOf(made.id));
});
document.addEventListener("click", ({ target }) => target.dataset.restore && undoRemoval(target.dataset));
picker.addEventListener("change", () => {
  importAll([...picker.files]);
  picker.value = "";
});
// The whole page takes the drop, or a near miss would have the browser open the file.
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  zone.classList.add("over");
});
document.addEventListener("dragleave", () => zone.classList.remove("over"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  zone.classList.remove("over");
  importAll([...event.dataTransfer.files]);
});
