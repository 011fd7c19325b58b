// Sending a message or a gift, and showing the reply.

import { attempt, onSubmit } from "../common.js";
import { draw, personaName, setting, stage, trial } from "./controls.js";
import { askForGift } from "./gifts.js";
import { optionsSettled, post } from "./requests.js";
import { draftsInUse, kept, save, talk } from "./talk.js";
import { drawTurn, problemsIn, showWaiting } from "./turn.js";

const say = document.querySelector("#say");
export const turns = document.querySelector("#turns");
export const input = say.elements.text;
let onItsWay = ""; // a message that still counts as typed, until its reply has come

export function showKeptText() {
  input.value = onItsWay ? "" : kept.text;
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
    await optionsSettled(); // they hold the greeting, and an edited baseline
    const [sent, unsaved] = [trial(), Object.keys(draftsInUse())];
    draw();
    const { state, ...answer } = await post("", { ...sent, ...action });
    const turn = { ...answer, gift, unsaved, problems: problemsIn(answer) };
    Object.assign(talk(), { state, score: answer.score, intimacy: answer.decision.intimacy, opening: sent.greeting });
    talk().turns.push(turn);
    turns.append(drawTurn(turn));
    save();
    draw();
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
