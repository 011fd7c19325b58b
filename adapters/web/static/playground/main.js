// The Playground: what starts it, and what its controls do.

import { ask } from "../dialogs.js";
import { controls, draw, middleOfBand, setOptions, setting } from "./controls.js";
import { refreshOptions } from "./requests.js";
import { input, showKeptText, turns } from "./sending.js";
import { drafts, kept, load, save, startOver, talk } from "./talk.js";
import { drawTurn } from "./turn.js";

function changed({ needsOptions = false } = {}) {
  save();
  draw();
  if (needsOptions) refreshOptions();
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
  showKeptText();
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
