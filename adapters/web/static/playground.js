import { API, attempt, call, onSubmit, showRefusal, tell } from "./common.js";
import { ask } from "./dialogs.js";
import { controls, draw, middleOfBand, personaName, setOptions, setting, stage, trial } from "./playground_controls.js";
import { askForGift } from "./playground_gifts.js";
import { drafts, draftsInUse, kept, load, save, startOver, talk } from "./playground_talk.js";
import { drawTurn, problemsIn, showWaiting } from "./playground_turn.js";

const say = document.querySelector("#say");
const turns = document.querySelector("#turns");
const input = say.elements.text;
let onItsWay = ""; // a message that still counts as typed, until its reply has come
let latestOptions;

/** The server's name for a field means nothing on this page, unless it is the message. */
function inPlainWords({ field, msg }) {
  const [part, ...path] = field.split(".");
  const where = path.length ? ` (${path.join(" › ").replaceAll("_", " ")})` : "";
  if (part === "edits") return { field: "", msg: `The unsaved edits to this persona cannot be used${where}: ${msg}` };
  if (part === "rules") return { field: "", msg: `The unsaved rules cannot be used: ${msg}` };
  return { field: part === "text" ? part : "", msg };
}

function post(path, body) {
  return call("POST", `${API}/playground${path}`, body).catch((refusal) => {
    throw Object.assign(refusal, { problems: refusal.problems?.map(inPlainWords) });
  });
}

/** They depend on the persona, the hour and the drafts. An answer that has been overtaken is dropped. */
async function refreshOptions() {
  const request = (latestOptions = post("/options", stage()));
  try {
    const options = await request;
    if (request !== latestOptions) return;
    setOptions(options);
    draw();
  } catch (refusal) {
    if (request === latestOptions) showRefusal(say, refusal);
  }
}

function changed({ needsOptions = false } = {}) {
  save();
  draw();
  if (!needsOptions) return;
  tell(say, "");
  refreshOptions();
}

function showTalk() {
  history.replaceState(null, "", `?${new URLSearchParams({ persona_id: kept.personaId })}`);
  setOptions();
  turns.replaceChildren(...talk().turns.map(drawTurn));
  changed({ needsOptions: true });
}

/** Another story is another conversation. */
async function restartWith(changes) {
  const question = { title: "Start a new conversation?", body: "This one will be cleared." };
  const { state, score, intimacy } = talk();
  if (!state) startOver({ score, intimacy, ...changes });
  else if (await ask({ ...question, choices: { yes: "Start over" } })) startOver(changes);
  turns.replaceChildren(...talk().turns.map(drawTurn));
  changed();
}

function keepText() {
  kept.text = [onItsWay, input.value].filter(Boolean).join("\n");
  save();
}

async function takeTurn(action, gift = "") {
  const fieldset = setting.querySelector("fieldset");
  const stopWaiting = showWaiting(document.querySelector("#waiting"), gift || action.text, personaName());
  fieldset.disabled = true;
  try {
    await latestOptions.catch(() => {}); // they hold the greeting, and an edited baseline
    const [sent, unsaved] = [trial(), Object.keys(draftsInUse())];
    draw();
    const { state, ...answer } = await post("", { ...sent, ...action });
    const turn = { ...answer, gift, unsaved, problems: problemsIn(answer) };
    Object.assign(talk(), { state, score: answer.score, intimacy: answer.decision.intimacy, opening: sent.greeting });
    talk().turns.push(turn);
    turns.append(drawTurn(turn));
    changed();
  } finally {
    stopWaiting();
    fieldset.disabled = false;
  }
  turns.lastChild.scrollIntoView({ block: "nearest" });
}

onSubmit(say, async () => {
  if (!input.value.trim()) return;
  [onItsWay, input.value] = [input.value, ""];
  try {
    await takeTurn({ text: onItsWay });
  } catch (refusal) {
    input.value = [onItsWay, input.value].filter(Boolean).join("\n");
    throw refusal;
  } finally {
    onItsWay = "";
    keepText();
  }
});
input.addEventListener("input", keepText);
input.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  say.requestSubmit();
});
document.querySelector("#gift").addEventListener("click", () =>
  attempt(say, async () => {
    const gift = await askForGift((await post("/options", stage())).gifts, kept.gift);
    if (!gift) return;
    kept.gift = gift.id;
    await takeTurn({ gift: gift.id }, `You give: ${gift.label}`);
  }),
);
document.querySelector("#clear").addEventListener("click", () => {
  startOver();
  showTalk();
  input.focus();
});

setting.addEventListener("input", ({ target: { name, value, checked } }) => {
  if (name === "story") return restartWith({ story: checked });
  if (name === "greeting") return restartWith({ greeting: Number(value) });
  if (name === "persona_id") {
    kept.personaId = value;
    return showTalk();
  }
  if (name in kept.uses) kept.uses[name] = checked;
  else if (name === "mood") talk().score = middleOfBand(value);
  else talk()[name] = value === "" ? null : Number(value);
  changed({ needsOptions: name === "hour" || name in kept.uses });
});
addEventListener("storage", () => changed({ needsOptions: true })); // a draft has changed in another tab

function begin() {
  load();
  const query = new URLSearchParams(location.search);
  const known = [...controls.persona_id.options];
  const wanted = known.find(({ value }) => value === (query.get("persona_id") ?? kept.personaId));
  kept.personaId = (wanted ?? known.find((each) => each.defaultSelected)).value;
  for (const [name, draft] of Object.entries(drafts())) {
    kept.uses[name] = draft !== undefined && (kept.uses[name] || query.get("unsaved") === "1");
  }
  input.value = onItsWay ? "" : kept.text;
  showTalk();
  turns.lastChild?.scrollIntoView({ block: "nearest" });
}

history.scrollRestoration = "manual";
begin();
addEventListener("pageshow", ({ persisted }) => (persisted ? begin() : draw()));
if (matchMedia("(min-width: 60rem)").matches) {
  document.querySelector("#more").open = true;
  input.focus({ preventScroll: true });
}
