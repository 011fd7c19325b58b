// What a persona says, or reacts with, when no model writes the reply.

import { element } from "../common.js";
import { columns, fold, lines, section, tick, words } from "./controls.js";
import { choices, get } from "./state.js";

const MOODS = choices.feelings.map((mood) => [`mood_${mood}`, words(mood)]);
const OCCASIONS = {
  Everyday: {
    greeting: "First contact, if there are no greetings",
    fallback: "The model failed",
    confusion: "A message made no sense",
    farewell: "A goodbye",
    reminder: "Above a reminder",
    hand_off: "Handing over to {{other}}",
  },
  "Quarrels and making up": {
    boundary: "A line was crossed",
    cool: "A cool answer",
    cold_war: "In a cold war",
    apology_hint: "An apology in a cold war",
    forgiven: "An apology gift is accepted",
    appeal: "A loss is taken back",
    appeal_cold: "A loss is taken back, but they are still upset",
    vouch: "A friend vouches for someone",
    vouch_cold: "A friend vouches in a cold war",
  },
  Gifts: {
    gift_loved: "A favourite gift",
    gift_liked: "Any other gift",
    gift_cold: "A gift while still upset",
    gift_too_soon: "An apology gift comes too soon",
  },
  "Care and check-ins": {
    crisis: "Someone may be in danger (helplines follow)",
    concern: "After slang or fiction about dying",
    checkin: "After a hard day",
    mood_shift: "Their mood has improved with time",
    event_luck: "Before an {{event}} such as an exam",
    event_fun: "Before an {{event}} such as a party",
    event_care: "Before an {{event}} such as a funeral",
    event_after: "After an {{event}}",
    event_after_care: "After a hard {{event}}",
    birthday: "On a birthday",
    birthday_belated: "Just after a birthday",
  },
  "Answers to /mood": Object.fromEntries(MOODS),
  "Pictures and voice messages": {
    cannot_see: "A picture cannot be read",
    cannot_hear: "A voice message cannot be heard",
    picture_too_large: "A picture is too large",
    voice_too_long: "A voice message is too long",
  },
};

let shownLanguage;

function linesIn(language) {
  const field = ([occasion, label]) =>
    lines(["lines", language, occasion], label, { isOptional: true, placeholder: choices.usual_lines[language]?.[occasion] });
  return Object.entries(OCCASIONS).map(([title, occasions]) => fold(title, ...Object.entries(occasions).map(field)));
}

export function stockLines() {
  const names = new Map(choices.languages);
  const codes = [...new Set([...names.keys(), ...Object.keys(get(["lines"]))])];
  const option = (value) => element("option", { value, selected: value === shownLanguage }, names.get(value) ?? value);
  const language = element("select", {}, ...codes.map(option));
  const groups = element("div", { className: "stack" }, ...linesIn(language.value));
  groups.querySelector("details").open = true;
  language.onchange = () => {
    shownLanguage = language.value;
    const open = [...groups.children].map((group) => group.open);
    groups.replaceChildren(...linesIn(language.value).map((group, index) => Object.assign(group, { open: open[index] })));
  };
  const emoji = (kind) => lines(["reactions", "emoji", kind], words(kind), { isOptional: true, placeholder: "usual" });
  return [
    section(
      "Stock lines",
      "Said when no model writes the reply. Write one to a line, and they take turns. An empty box shows what is said instead.",
      columns(element("label", {}, "Language", language)),
      groups,
    ),
    section(
      "Reactions",
      "",
      tick(["reactions", "enabled"], "In a group, answer “lol” or “thanks” with an emoji"),
      fold("Their own emoji, one to a line", columns(...choices.reactions.map(emoji))),
    ),
  ];
}
