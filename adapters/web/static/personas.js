import { API, attempt, call, dropMissingAvatars, tell } from "./common.js";

const form = document.querySelector("#import");
const { file, into, replace } = form.elements;

function importCard(card) {
  attempt(form, async () => {
    tell(form, `Reading ${card.name}…`);
    const query = new URLSearchParams({ filename: card.name, into: into.value, replace: replace.checked });
    const persona = await call("POST", `${API}/personas?${query}`, card);
    const added = persona.portraits ? "portraits" : "lore";
    const done = into.value ? `Added the ${added} to ${persona.name}.` : `Imported ${persona.name} as "${persona.id}".`;
    await showCast();
    const leftOut = persona.left_out.map((thing) => `Not carried over: ${thing}`);
    const cut = persona.cut.map((thing) => `Too long for the model's context, so cut from prompts: ${thing}`);
    const portraits = persona.portraits ? [`Mood portraits: ${persona.portraits}.`] : [];
    tell(form, [done, ...portraits, ...leftOut, ...cut].join("\n"));
  });
}

async function showCast() {
  const page = new DOMParser().parseFromString(await (await fetch("/personas")).text(), "text/html");
  document.querySelector(".cast").replaceWith(page.querySelector(".cast"));
  into.replaceChildren(...page.querySelector("[name=into]").options);
  into.value = "";
  dropMissingAvatars();
}

file.addEventListener("change", () => {
  if (file.files.length) importCard(file.files[0]);
  file.value = "";
});
// The whole page takes the drop, or a near miss would have the browser open the file.
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.add("over");
});
document.addEventListener("dragleave", () => form.classList.remove("over"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  form.classList.remove("over");
  const cards = event.dataTransfer.files;
  if (cards.length > 1) tell(form, "Drop one file at a time.", true);
  else if (cards.length) importCard(cards[0]);
});
