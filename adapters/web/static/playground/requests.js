// What the Playground asks of the server.

import { API, call, showRefusal, tell } from "../common.js";
import { draw, setOptions, stage } from "./controls.js";

const say = document.querySelector("#say");
let latestOptions;

const inWords = (step) => (/^\d+$/.test(step) ? Number(step) + 1 : step.replaceAll("_", " "));

/** The server's name for a field means nothing on this page, unless it is the message. */
function inPlainWords({ field, msg }) {
  const [part, ...path] = field.split(".");
  const where = path.length ? ` (${path.map(inWords).join(" › ")})` : "";
  if (part === "edits") return { field: "", msg: `The unsaved edits to this persona cannot be used${where}: ${msg}` };
  if (part === "rules") return { field: "", msg: `The unsaved rules cannot be used: ${msg}` };
  return { field: part === "text" ? part : "", msg };
}

export function post(path, body) {
  return call("POST", `${API}/playground${path}`, body).catch((refusal) => {
    throw Object.assign(refusal, { problems: refusal.problems?.map(inPlainWords) });
  });
}

/** They depend on the persona, the hour and the drafts. An answer that has been overtaken is dropped. */
export async function refreshOptions() {
  tell(say, "");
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

export const optionsSettled = () => latestOptions.catch(() => {});
