// The persona as it is saved, and as it stands in the form. A field that nobody touches is never sent.
// The form hears "edited" after any change, "stored" when the saved version is new, and "replaced" when fields are stale.

import { API, call } from "../common.js";
import { changedKeys, merged, same, valueAt, withValue } from "./values.js";

/** PATCH keeps whatever is left out of these. */
const SECTIONS = ["temperament", "reactions", "speech", "life", "sampler", "lorebook"];

export const form = document.querySelector("#editor");
export const choices = JSON.parse(form.dataset.choices);
export const id = form.dataset.id;
export const address = `${API}/personas/${encodeURIComponent(id)}`;

let saved;
let typed;
/** What the edits were made to. For a draft from earlier, it may be older than `saved`. */
let revision;

export const get = (path) => valueAt(typed, path);
export const getSaved = (path) => valueAt(saved, path);
export const currentRevision = () => revision;
export const isUnsaved = () => !same(saved, typed);

export function set(path, value) {
  typed = withValue(typed, path, value);
  const parent = path.slice(0, -1);
  if (value === undefined && !getSaved(parent) && same(get(parent), {})) return set(parent, undefined);
  form.dispatchEvent(new Event("edited"));
}

/** The body of a PATCH that turns `before` into `after`. */
function editBetween(before, after) {
  const part = (name) => Object.fromEntries(changedKeys(before[name], after[name]).map((key) => [key, after[name][key]]));
  return Object.fromEntries(changedKeys(before, after).map((name) => [name, SECTIONS.includes(name) ? part(name) : after[name]]));
}

export const currentEdit = () => editBetween(saved, typed);
/** The same changes, made to a version that someone else has saved since. */
export const editOver = (theirs) => editBetween(theirs, merged(saved, typed, theirs));

function become(nowSaved, nowTyped, nowRevision = nowSaved.revision) {
  const isRedrawn = !same({ ...typed, revision: null }, { ...nowTyped, revision: null });
  [saved, typed, revision] = [nowSaved, nowTyped, nowRevision];
  if (isRedrawn) form.dispatchEvent(new Event("replaced"));
  form.dispatchEvent(new Event("stored"));
  form.dispatchEvent(new Event("edited"));
}

export const readLatest = () => call("GET", address);

/** With the values that the edit replaces, so that it can be merged into a newer version. */
export function currentDraft() {
  const edit = currentEdit();
  const replaced = Object.keys(edit).filter((name) => !SECTIONS.includes(name));
  return { edit, before: Object.fromEntries(replaced.map((name) => [name, saved[name]])), revision };
}

/** Show this version, with a draft's edits on top if there is one. */
export function start(persona, draft) {
  const field = ([name, value]) => [
    name,
    SECTIONS.includes(name) ? { ...persona[name], ...value } : merged(draft.before?.[name], value, persona[name]),
  ];
  const edits = Object.entries(draft?.edit ?? {}).filter(([name]) => name in persona);
  const drafted = { ...persona, ...Object.fromEntries(edits.map(field)) };
  become(persona, drafted, same(persona, drafted) ? persona.revision : draft.revision);
}

/** Show what is saved now, and keep whatever is typed. */
export async function catchUp() {
  const persona = await readLatest();
  become(persona, merged(saved, typed, persona));
}

/** Whatever is typed while the request is under way stays in the form. */
export async function send(edit, over) {
  const sent = typed;
  const persona = await call("PATCH", address, { ...edit, revision: over });
  become(persona, merged(sent, typed, persona));
}
