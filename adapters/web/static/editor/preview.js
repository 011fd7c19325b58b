// What the unsaved text would do, asked of the server as it is typed: how much fits, and which lore a line fires.

import { callInSession } from "../api.js";
import { element } from "../common.js";
import { grouped } from "../formats.js";
import { button, hint, section, words } from "./controls.js";
import { showEntry, titleOf } from "./lore.js";
import { address, currentEdit, form, get } from "./state.js";

const PAUSE_MS = 350;
const MAX_OUTCOMES = 40;

const line = element("input", { type: "search", autocomplete: "off", dir: "auto", maxLength: 4000, oninput: previewSoon });
const outcomes = element("div", { className: "outcomes", ariaLive: "polite" });

export function keyTest() {
  const about = "Tried on your unsaved changes, as the first message of a scene.";
  return section("Test the keys", about, element("label", {}, "A line that someone might say", line), outcomes);
}

function showOutcomes(found) {
  const outcome = ({ index, fires, key, why }) => {
    const entry = get(["lorebook", "entries", index]);
    const verdict = element("span", { className: `band ${fires ? "content" : "annoyed"}` }, fires ? "fires" : "stays out");
    const reason = key && !fires ? `“${key}” matched. ${why}` : why;
    return element("div", {}, verdict, button(titleOf(entry, index), () => showEntry(index)), hint(reason));
  };
  outcomes.replaceChildren(...found.slice(0, MAX_OUTCOMES).map(outcome));
  if (found.length > MAX_OUTCOMES) outcomes.append(hint(`And ${grouped(found.length - MAX_OUTCOMES)} more.`));
  if (line.value && !found.length) outcomes.append(hint("No key matches this line."));
}

function meter(name, figure, value, max, isCut = false) {
  const heading = element("div", {}, element("span", {}, name), element("small", {}, figure));
  return element("div", { className: isCut ? "meter cut" : "meter" }, heading, element("progress", { max: max || 1, value, ariaHidden: "true" }));
}

function showFit({ model, context_tokens: context, room, parts, apart, lore, cut }) {
  const part = ({ name, tokens, kept }) => {
    const figure = kept < tokens ? `${grouped(kept)} of ${grouped(tokens)} fit` : grouped(tokens);
    return meter(words(name), figure, kept, room, kept < tokens);
  };
  const used = parts.reduce((sum, { kept }) => sum + kept, 0);
  const loreFigure = lore.tokens > lore.room ? `${grouped(lore.room)} of ${grouped(lore.tokens)} at a time` : grouped(lore.tokens);
  const spare = lore.spare ? `, or ${grouped(lore.room + lore.spare)} with one long entry` : "";
  const alwaysOn = lore.always_on ? ` Entries that are always on need ${grouped(lore.always_on)}.` : "";
  const shown = [
    hint(`In tokens. The model “${model}” holds ${grouped(context)} in all.`),
    ...parts.map(part),
    hint(`These share ${grouped(room)}, and use ${grouped(used)}.`),
    lore.tokens && meter("Lore", loreFigure, lore.tokens, lore.room, lore.always_on > lore.room + lore.spare),
    lore.tokens && hint(`One prompt has room for ${grouped(lore.room)} of lore${spare}.${alwaysOn}`),
    ...apart.map(part),
    hint("Stock lines are sent as they are, and take no room."),
  ];
  document.querySelector("#fit").replaceChildren(...shown.filter(Boolean));
  warn("#cut", cut.join("; "));
}

function warn(selector, text) {
  const notice = document.querySelector(selector);
  notice.hidden = !text;
  notice.querySelector("span").textContent = text;
}

let timer;
let latest = 0;

function previewSoon() {
  const ticket = ++latest;
  clearTimeout(timer);
  timer = setTimeout(() => preview(ticket), ticket === 1 ? 0 : PAUSE_MS);
}

/** It never asks for the token, since a dialog in mid-sentence would take the typing. */
async function preview(ticket) {
  const body = { edit: currentEdit(), line: line.value };
  const answer = await callInSession("POST", `${address}/preview`, body).catch((refusal) => refusal);
  if (ticket !== latest) return;
  if (answer instanceof Error) {
    const why = { 401: "Save to sign in again.", 422: "A value is not allowed. Save to see which." }[answer.status];
    document.querySelector("#fit").replaceChildren(hint(why ?? answer.message));
    outcomes.replaceChildren(line.value && hint(why ?? answer.message));
    return;
  }
  showFit(answer.fit);
  showOutcomes(answer.lore);
  warn("#untranslated", answer.lost_translations.join(", "));
}

form.addEventListener("edited", previewSoon);
