// One message with its reply, and how that came about.

import { element } from "../elements.js";
import { band, signed } from "../formats.js";

const UNSAVED = { edits: "unsaved edits", rules: "unsaved rules" };
const PROMPTS = { appraise: "Appraisal prompt", compose: "Reply prompt", summarise: "Summary prompt" };
const SLOW_SECONDS = 5;

const yesOrNo = (value) => (value ? "yes" : "no");

export const small = (...text) => element("small", {}, ...text);
export const bubble = (text, kind = "") => element("p", { className: `bubble ${kind}`, dir: "auto" }, text);
export const unsavedMarks = (names) => names.map((name) => element("span", { className: "unsaved" }, UNSAVED[name]));

function pairs(heading, values) {
  const given = Object.entries(values).filter(([, value]) => value !== "");
  const rows = given.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);
  return element("section", {}, element("h3", {}, heading), element("dl", {}, ...rows));
}

function describeAppraisal({ appraisal, emotion }) {
  const label = emotion === appraisal.raw_emotion ? "" : `${appraisal.raw_emotion} at `;
  return pairs("Appraisal", {
    emotion: `${emotion} (${label}${appraisal.confidence.toFixed(2)})`,
    trigger: `${appraisal.trigger}, intensity ${appraisal.intensity}`,
    gate: `${appraisal.gate}, risk ${appraisal.risk}`,
    crisis: yesOrNo(appraisal.crisis),
    thought: appraisal.thought,
    subtext: appraisal.subtext,
    facts: appraisal.facts.join("; "),
  });
}

function describeStrategy({ route, strategy, story }) {
  return pairs("Strategy", {
    route,
    story,
    tone: strategy.tone,
    length: `up to ${strategy.max_length}`,
    formality: strategy.formality,
    memory: yesOrNo(strategy.use_memory),
    question: yesOrNo(strategy.proactive_question),
    emoji: yesOrNo(strategy.emoji_allowed),
  });
}

function describeCall({ step, prompt, answer, tokens, error }) {
  const parts = [...prompt, { role: error ? "error" : "the model's answer", text: error || answer }];
  return element(
    "details",
    {},
    element("summary", {}, `${PROMPTS[step]} · ${error ? "failed" : `${tokens} tokens`}`),
    ...parts.flatMap(({ role, text }) => [small(role), element("pre", {}, text)]),
  );
}

function workings(turn) {
  const { decision, calls } = turn;
  const change = Number(decision.delta.toFixed(1));
  const summary = [band(decision.mood, turn.score), small(change ? `changed by ${signed(change)}` : "no change")];
  const rules = element("p", { className: "tags" }, ...decision.rules.map((rule) => element("code", {}, rule)));
  const sections = [
    !turn.gift && describeAppraisal(turn),
    describeStrategy(decision),
    element("section", { className: "whole" }, element("h3", {}, "Rules that fired"), rules),
    calls.length > 0 && element("section", { className: "whole" }, ...calls.map(describeCall)),
  ];
  return element(
    "details",
    { className: "why" },
    element("summary", {}, "Why", ...summary, ...unsavedMarks(turn.unsaved)),
    element("div", { className: "panel workings" }, ...sections),
  );
}

/** What went wrong, in sentences. They are worked out once, since the calls are not kept for ever. */
export function problemsIn({ stock_reason: reason, appraisal, calls }) {
  const errors = new Set(calls.map(({ error }) => error).filter((error) => error && !reason.includes(error)));
  return [
    reason && `This is a stock line. ${reason}`,
    ...[...errors].map((error) => `A call to the model failed. ${error}`),
    appraisal.malformed && "The model's reading of your message was not in the form asked for.",
  ].filter(Boolean);
}

/** `turn` is the API's answer, with any `gift` in words, its `problems`, and the `unsaved` drafts it used. */
export function drawTurn(turn) {
  const { exchange, hand_off: handOff, coins_added: coins, problems } = turn;
  return element(
    "article",
    { className: "turn talk" },
    bubble(turn.gift || exchange.text, "theirs"),
    bubble(exchange.reply),
    handOff && small(`The rule ${handOff.rule} handed this to ${handOff.name}:`),
    handOff && bubble(handOff.reply),
    ...turn.follow_ups.map((text) => bubble(text, "aside")),
    coins > 0 && small(`You were ${coins} ${coins === 1 ? "coin" : "coins"} short. A member would have to save up.`),
    problems.length > 0 && element("p", { className: "notice bad" }, problems.join("\n")),
    workings(turn),
  );
}

/** Shows their message in `place`, and a count of the seconds. Returns the function that clears it. */
export function showWaiting(place, said, name) {
  const began = Date.now();
  const count = element("span", { ariaHidden: "true" }); // or a screen reader would say every second
  const timer = setInterval(() => {
    const seconds = Math.round((Date.now() - began) / 1000);
    if (seconds >= SLOW_SECONDS) count.textContent = ` ${seconds} s. A local model can take half a minute.`;
  }, 1000);
  place.replaceChildren(bubble(said, "theirs"), bubble("", "dots"), small(`${name} is thinking…`, count));
  place.scrollIntoView({ block: "nearest" });
  return () => {
    clearInterval(timer);
    place.replaceChildren();
  };
}
