// Choosing a gift to give in the Playground.

import { ask } from "../dialogs.js";
import { element } from "../elements.js";

const KINDS = { ordinary: "Everyday", romantic: "From the heart", apology: "Apologies", luxury: "Luxury" };

function giftOption({ id, label, price, is_in_season: isInSeason }, lastId) {
  const cost = price ? `${price} ${price === 1 ? "coin" : "coins"}` : "free";
  const words = `${label} · ${cost}${isInSeason ? "" : " · out of season"}`;
  return element("option", { value: id, selected: id === lastId }, words);
}

/** Resolves to one of `gifts`, or to null. */
export async function askForGift(gifts, lastId) {
  const groups = Object.entries(KINDS).map(([kind, label]) => {
    const ofKind = gifts.filter((gift) => gift.kind === kind);
    return element("optgroup", { label }, ...ofKind.map((gift) => giftOption(gift, lastId)));
  });
  const select = element("select", {}, ...groups);
  const body = element(
    "div",
    { className: "stack" },
    element("label", {}, "Gift", select),
    element("p", { className: "hint" }, "Here you can give any gift, whatever its price and its season."),
  );
  const isGiven = await ask({ title: "Give a gift", body, choices: { give: "Give" } });
  return isGiven && gifts.find(({ id }) => id === select.value);
}
