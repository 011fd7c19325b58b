// A person's page: setting the score, resetting the bond, and reading the charts.

import { addReadout } from "./chart_readout.js";
import { attempt, call, onSubmit } from "./common.js";
import { ask } from "./dialogs.js";

const form = document.querySelector("#step-in");

/** Then shows the ledger's newest rows, and keeps the way back to the list. */
async function change(method, ending) {
  await call(method, form.dataset.address + ending);
  const list = new URLSearchParams(location.search).get("list");
  location.assign(location.pathname + (list ? `?${new URLSearchParams({ list })}` : ""));
}

async function reset() {
  const answer = await ask({
    title: "Reset this bond?",
    body: "This erases the person's score, intimacy, history and facts with this persona. It cannot be undone.",
    choices: { yes: "Erase and start afresh" },
    isRisky: true,
  });
  if (answer) await attempt(form, () => change("POST", "/reset"));
}

if (form) {
  onSubmit(form, () => change("PUT", `?score=${form.elements.score.valueAsNumber}`));
  form.querySelector("#reset").addEventListener("click", reset);
}
document.querySelectorAll(".chart").forEach(addReadout);
