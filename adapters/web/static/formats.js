// How numbers, names and moods are written, as the templates' filters write them.

import { element } from "./elements.js";

export const grouped = (number) => number.toLocaleString("en");
export const signed = (value) => (value > 0 ? `+${value}` : `${value}`.replace("-", "−"));
export const words = (name) => name.replaceAll("_", " ");
export const band = (mood, score) => element("span", { className: `band ${mood}` }, `${words(mood)} ${signed(score)}`);
