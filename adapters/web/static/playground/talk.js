// What the Playground shows and sends. The tab keeps it, so it outlasts a reload or a visit to the editor.

import { draftOf } from "../drafts.js";

const KEY = "moodring:playground";
const TURNS_WITH_PROMPTS = 10;

/** Each persona has a conversation of its own in `talks`. */
export const kept = { personaId: "", text: "", gift: "", uses: { edits: false, rules: false }, talks: {} };

export function load() {
  Object.assign(kept, JSON.parse(sessionStorage.getItem(KEY)));
}

/** Prompts take nearly all the room, so only the latest are kept, and none if the browser is full. */
export function save() {
  for (const count of [TURNS_WITH_PROMPTS, 0]) {
    const trim = (turns) => turns.map((turn, index) => (turns.length - index > count ? { ...turn, calls: [] } : turn));
    try {
      return sessionStorage.setItem(KEY, JSON.stringify(kept, (key, value) => (key === "turns" ? trim(value) : value)));
    } catch {
      continue;
    }
  }
}

/** A null `score` is the persona's baseline. `opening` is the greeting's words, once the story has begun. */
function newTalk() {
  return { score: null, intimacy: 0, hour: null, story: false, greeting: 0, opening: "", state: null, turns: [] };
}

export function talk() {
  if (!Object.hasOwn(kept.talks, kept.personaId)) kept.talks[kept.personaId] = newTalk();
  return kept.talks[kept.personaId];
}

/** It keeps the time and the story's settings, and then takes `changes`. */
export function startOver(changes = {}) {
  const { hour, story, greeting } = talk();
  kept.talks[kept.personaId] = { ...newTalk(), hour, story, greeting, ...changes };
}

/** What the editor and the Rules page hold unsaved. Either may be undefined. */
export function drafts() {
  return { edits: draftOf(`persona:${kept.personaId}`)?.edit, rules: draftOf("rules")?.text };
}

export function draftsInUse() {
  return Object.fromEntries(Object.entries(drafts()).filter(([name, draft]) => kept.uses[name] && draft !== undefined));
}
