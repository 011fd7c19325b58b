// The avatar and the portraits. A change to one is saved at once, and can be undone from the history.

import { attempt, call, element, tell } from "../common.js";
import { button, fileButton, section, words } from "./controls.js";
import { address, form, getSaved } from "./state.js";

const KINDS = "image/png,image/jpeg,image/webp,image/gif";

const avatar = element("div", { className: "pictures" });
const portraits = element("div", { className: "pictures" });

function image({ name, digest }) {
  return digest && element("img", { src: `${address}/pictures/${name}?v=${digest}`, alt: "" });
}

function tile(picture) {
  const what = picture.name === "avatar" ? "the avatar" : `the ${picture.name.replace("_", " ")} portrait`;
  const change = (method, file, done) =>
    attempt(form, async () => {
      show(await call(method, `${address}/pictures/${picture.name}`, file));
      tell(form, `${done} ${what}.`);
      form.querySelector(`#picture-${picture.name} button`).focus();
    });
  const verb = picture.digest ? "Replace" : "Upload";
  return element(
    "div",
    { id: `picture-${picture.name}`, className: `picture ${picture.name === "avatar" ? "" : picture.name}` },
    element("span", { className: "avatar" }, image(picture)),
    words(picture.name),
    element(
      "div",
      { className: "item-buttons" },
      fileButton(verb, (file) => change("PUT", file, "Saved"), { accept: KINDS, ariaLabel: `${verb} ${what}` }),
      picture.own && button("Clear", () => change("DELETE", undefined, "Cleared"), { ariaLabel: `Clear ${what}` }),
    ),
  );
}

function show({ items: [first, ...faces] }) {
  avatar.replaceChildren(tile(first));
  portraits.replaceChildren(...faces.map(tile));
  const [initial] = getSaved(["name"]).toUpperCase();
  document.querySelector(".hero .avatar").replaceChildren(initial, image(first) ?? "");
}

export async function refreshPictures() {
  show(await call("GET", `${address}/pictures`));
}

export function pictures() {
  refreshPictures().catch((refusal) => tell(form, refusal.message, true));
  const bundled = "isBundled" in form.dataset ? " With an avatar of your own, the bundled portraits are not used." : "";
  return [
    section("Avatar", `A PNG, JPEG, WebP or GIF. A picture is saved at once, and the old one stays in the history.${bundled}`, avatar),
    section("Portraits", "A face for each mood, cropped to a square. For a missing one, the nearest mood or the avatar stands in.", portraits),
  ];
}
