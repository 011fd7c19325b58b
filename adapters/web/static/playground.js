import { API, call, onSubmit, tell } from "./common.js";

const KEPT_EXCHANGES = 15;
const setting = document.querySelector("#setting");
const say = document.querySelector("#say");
const turns = document.querySelector("#turns");
const { persona_id: persona, mood, score, intimacy } = setting.elements;
let history = [];
let exactScore = 0; // the slider holds only whole numbers

const rounded = (value) => Math.sign(value) * Math.round(Math.abs(value));
const signed = (value) => (value > 0 ? `+${value}` : `${value}`.replace("-", "−"));
const yesOrNo = (value) => (value ? "yes" : "no");

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function setScore(value) {
  exactScore = value;
  score.value = rounded(value);
  mood.value = [...mood.options].find((band) => rounded(value) >= Number(band.dataset.lowest)).value;
  setting.className = `panel filters ${mood.value}`;
  document.querySelector("#score").textContent = signed(rounded(value));
}

function startOver() {
  history = [];
  turns.replaceChildren();
  setScore(Number(persona.selectedOptions[0].dataset.baseline));
}

function middleOfBand() {
  const band = mood.selectedOptions[0];
  const ceiling = Number(band.previousElementSibling?.dataset.lowest ?? 101);
  return Math.trunc((Number(band.dataset.lowest) + ceiling - 1) / 2);
}

function pairs(values) {
  const given = Object.entries(values).filter(([, value]) => value !== "");
  return given.flatMap(([name, value]) => [element("dt", name), element("dd", value)]);
}

function describeCall({ step, prompt, answer, tokens, error }) {
  const details = document.createElement("details");
  const title = step === "appraise" ? "Appraisal prompt" : "Reply prompt";
  details.append(element("summary", `${title} · ${error ? "failed" : `${tokens} tokens`}`));
  for (const { role, text } of [...prompt, { role: error ? "error" : "the model's answer", text: error || answer }]) {
    details.append(element("small", role), element("pre", text));
  }
  return details;
}

function show({ exchange, appraisal, decision, calls, ...outcome }) {
  const turn = document.querySelector("#turn").content.firstElementChild.cloneNode(true);
  const part = (name) => turn.querySelector(`[data-part=${name}]`);
  const { strategy } = decision;
  part("text").textContent = exchange.text;
  part("reply").textContent = exchange.reply;
  if (outcome.hand_off) {
    const { rule, name, reply } = outcome.hand_off;
    const answer = part("reply").cloneNode();
    answer.dataset.part = "hand-off";
    answer.textContent = reply;
    part("reply").after(element("small", `The rule ${rule} handed this to ${name}:`), answer);
  }
  part("mood").textContent = decision.mood.replace("_", " ");
  part("mood").classList.add(decision.mood);
  part("score").textContent = `score ${signed(outcome.score)}, change ${signed(Number(decision.delta.toFixed(1)))}`;
  const problems = new Set(calls.map(({ error }) => error).filter(Boolean));
  if (appraisal.malformed) problems.add("The appraisal was malformed.");
  if (outcome.is_stock_line) problems.add("The reply is a stock line.");
  part("problem").textContent = [...problems].join("\n");
  part("problem").hidden = !problems.size;
  const label = outcome.emotion === appraisal.raw_emotion ? "" : `${appraisal.raw_emotion} at `;
  part("appraisal").append(...pairs({
    emotion: `${outcome.emotion} (${label}${appraisal.confidence.toFixed(2)})`,
    trigger: `${appraisal.trigger}, intensity ${appraisal.intensity}`,
    gate: `${appraisal.gate}, risk ${appraisal.risk}`,
    crisis: yesOrNo(appraisal.crisis),
    thought: appraisal.thought,
    subtext: appraisal.subtext,
    facts: appraisal.facts.join("; "),
  }));
  part("strategy").append(...pairs({
    route: decision.route,
    tone: strategy.tone,
    length: `up to ${strategy.max_length}`,
    formality: strategy.formality,
    memory: yesOrNo(strategy.use_memory),
    question: yesOrNo(strategy.proactive_question),
    emoji: yesOrNo(strategy.emoji_allowed),
  }));
  part("rules").append(...decision.rules.map((rule) => element("code", rule)));
  part("calls").append(...calls.map(describeCall));
  turns.append(turn);
  turn.scrollIntoView({ block: "nearest" });
}

onSubmit(say, async () => {
  const input = say.elements.text;
  const [text, conversation] = [input.value, history];
  tell(say, `${persona.selectedOptions[0].text} is thinking…`);
  const outcome = await call("POST", `${API}/playground`, {
    persona_id: persona.value,
    text,
    score: exactScore,
    intimacy: Number(intimacy.value),
    history: history.slice(-KEPT_EXCHANGES),
  });
  tell(say, "");
  if (conversation !== history) return; // started over meanwhile
  history.push(outcome.exchange);
  setScore(outcome.decision.score);
  show(outcome);
  if (input.value === text) input.value = "";
  input.focus({ preventScroll: true });
});
persona.addEventListener("change", startOver);
mood.addEventListener("change", () => setScore(middleOfBand()));
score.addEventListener("input", () => setScore(score.valueAsNumber));
document.querySelector("#clear").addEventListener("click", startOver);
startOver();
