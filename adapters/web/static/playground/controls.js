// The Playground's controls. They hold nothing themselves: `draw` shows the same `trial()` that is sent.

import { element } from "../elements.js";
import { drafts, draftsInUse, kept, talk } from "./talk.js";
import { band, signed } from "../formats.js";
import { bubble, small, unsavedMarks } from "./turn.js";

const PREVIEW_LENGTH = 60;
const find = (selector) => document.querySelector(selector);

export const setting = find("#setting");
export const controls = setting.elements;
const bands = [...controls.mood.options];
let options;

/** Call it with nothing when the persona changes. Until its own arrive, the page knows its name and baseline. */
export function setOptions(given) {
  const { text, dataset } = [...controls.persona_id.options].find(({ value }) => value === kept.personaId);
  const baseline = Math.sign(dataset.baseline) * Math.round(Math.abs(dataset.baseline));
  options = given ?? { name: text, baseline, day: "", greetings: [] };
}

export const personaName = () => options.name;

/** What the options depend on. */
export function stage() {
  return { persona_id: kept.personaId, hour: talk().hour, ...draftsInUse() };
}

export function trial() {
  const { score, intimacy, story, greeting, opening, state } = talk();
  const words = state ? opening : (options.greetings[greeting] ?? "");
  return { ...stage(), score: score ?? options.baseline, intimacy, story, greeting: story ? words : "", state };
}

export function middleOfBand(mood) {
  const chosen = bands.find(({ value }) => value === mood);
  const ceiling = Number(chosen.previousElementSibling?.dataset.lowest ?? 101);
  return Math.trunc((Number(chosen.dataset.lowest) + ceiling - 1) / 2);
}

export function draw() {
  const sent = trial();
  const mood = bands.find(({ dataset }) => sent.score >= Number(dataset.lowest)).value;
  const { persona_id, score, intimacy } = sent;
  for (const [name, value] of Object.entries({ persona_id, mood, score, intimacy, hour: sent.hour ?? "" })) {
    controls[name].value = value;
  }
  for (const [name, draft] of Object.entries(drafts())) {
    controls[name].checked = name in sent;
    controls[name].labels[0].hidden = draft === undefined;
  }
  setting.className = `panel ${mood}`;
  find("#score").textContent = signed(score);
  find("#day").textContent = `${options.name}’s day: “${options.day}”`;
  find("#day").hidden = !options.day;
  find("#edit").href = `/personas/${encodeURIComponent(persona_id)}`;
  drawStory(sent);
  drawStanding(sent, mood);
}

function drawStory({ story, greeting, state }) {
  const { greetings, name } = options;
  const preview = (text) => [...text.replaceAll("*", "")].slice(0, PREVIEW_LENGTH).join("");
  const choices = greetings.map((text, index) => new Option(`${index + 1}. ${preview(text)}`, index));
  controls.story.checked = story;
  controls.greeting.replaceChildren(...choices, new Option("None: I set the scene", -1));
  controls.greeting.value = greeting && talk().greeting in greetings ? talk().greeting : -1;
  controls.greeting.labels[0].hidden = !(story && greetings.length);
  find("#say textarea").placeholder = story ? "What happens?" : "Say something…";
  const hint = story
    ? `${greeting ? "" : "Set the scene. "}All that happens is fiction. Write (OOC: …) to talk for real.`
    : `Talk to ${name} as a member would in a DM. Under each reply, “Why” shows the rules that fired and the exact prompt.`;
  const parts = [greeting && bubble(greeting), !state && element("p", { className: "empty" }, hint)];
  find("#opening").replaceChildren(...parts.filter(Boolean));
}

/** It stays in view above the message, when the controls have scrolled away or are folded. */
function drawStanding({ score, intimacy, hour, story, state }, mood) {
  const time = hour !== null && controls.hour.selectedOptions[0].text;
  const more = [intimacy && `intimacy ${intimacy}`, time, story && "story"].filter(Boolean).join(" · ");
  find("#standing p").replaceChildren(band(mood, score), small(more), ...unsavedMarks(Object.keys(draftsInUse())));
  find("#clear").hidden = !state;
}
