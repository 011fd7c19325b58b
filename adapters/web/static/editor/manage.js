// What is done to the persona as a whole, from the More menu.

import { attempt, call, tell } from "../common.js";
import { ask, askForText } from "../dialogs.js";
import { leaveFor } from "../drafts.js";
import { refreshPictures } from "./pictures.js";
import { settleUnsaved } from "./saving.js";
import { address, catchUp, form, getSaved, id } from "./state.js";

const menu = document.querySelector("#more");
const name = () => getSaved(["name"]);

/** After the files were replaced. */
export async function showAgain(news) {
  await Promise.all([catchUp(), refreshPictures()]);
  tell(form, news);
}

const ACTIONS = {
  async rename() {
    const renamed = await askForText({
      title: `Rename ${name()}`,
      body: "The name is replaced throughout their text too. People's bonds and memories stay.",
      label: "New name",
      value: name(),
      action: "Rename",
      use: (text) => call("POST", `${address}/rename`, { name: text }),
    });
    if (renamed) await showAgain(`Renamed to ${renamed.name}.`);
  },

  async duplicate() {
    const copy = await askForText({
      title: `Duplicate ${name()}`,
      body: "The copy has the same text and pictures, and has met nobody yet.",
      label: "Name of the copy",
      value: `${name()} copy`,
      action: "Duplicate",
      use: (text) => call("POST", `${address}/duplicate`, { name: text }),
    });
    if (copy) leaveFor(`/personas/${encodeURIComponent(copy.id)}`);
  },

  async download() {
    await catchUp(); // which signs in again if need be, as a download cannot
    Object.assign(document.createElement("a"), { href: `${address}/export`, download: "" }).click();
  },

  async reset() {
    const body = "The text and pictures go back to those that come with Moodring. Yours stay in the history.";
    if (!(await ask({ title: "Go back to the original?", body, choices: { yes: "Go back" }, isRisky: true }))) return;
    await call("POST", `${address}/reset`);
    await showAgain("This is the original again. Your version is in the history.");
  },

  async remove() {
    const body = "They stop answering. People's bonds are kept, and you can undo this from the list of personas.";
    if (!(await ask({ title: `Remove ${name()}?`, body, choices: { yes: "Remove" }, isRisky: true }))) return;
    await call("DELETE", address);
    leaveFor(`/personas?removed=${encodeURIComponent(id)}`);
  },
};

for (const button of menu.querySelectorAll("button")) {
  button.addEventListener("click", () => {
    menu.open = false;
    menu.querySelector("summary").focus();
    attempt(form, async () => (await settleUnsaved()) && ACTIONS[button.value]());
  });
}
addEventListener("click", ({ target }) => (menu.open &&= menu.contains(target)));
menu.addEventListener("keydown", ({ key }) => (menu.open &&= key !== "Escape"));
