// A replay's report, with the totals first.

import { element } from "../elements.js";
import { band, grouped, words } from "../formats.js";
import { moment } from "../versions.js";

const SHOWN_AT_FIRST = 5;

const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

function totals({ messages, gifts, scores, moods }) {
  const share = ({ changed, replayed }, noun) => `${grouped(changed)} of ${counted(replayed, noun)}`;
  if (!(messages.changed || gifts.changed || scores.changed || moods.changed)) {
    return `No decision or score would change, in ${counted(messages.replayed, "message")}.`;
  }
  const decided = share(messages, "message") + (gifts.changed ? ` and ${share(gifts, "gift")}` : "");
  return `${decided} would be decided differently; ${counted(moods.changed, "bond")} would end in another mood.`;
}

function blindSpots(keys) {
  if (!keys.length) return null;
  return element("p", { className: "caution" }, `A replay cannot show what your edit to these would do: ${keys.join(", ")}.`);
}

function whose({ user_id, name, persona_id, persona_name }) {
  const href = `/relationships/${user_id}/${encodeURIComponent(persona_id)}`;
  const link = element("a", { href, target: "_blank" }, element("bdi", {}, name), ` #${user_id}`);
  return element("span", {}, link, element("span", { className: "faint" }, " · ", element("bdi", {}, persona_name)));
}

const standing = ({ mood, score }) => band(mood, score);

function bondRow(bond) {
  return element("li", {}, whose(bond), element("span", {}, standing(bond.before), " → ", standing(bond.after)));
}

function decisionRow(decision) {
  const differences = decision.differences.flatMap(({ label, before, after }) => [
    element("dt", {}, label),
    element("dd", {}, element("span", { className: "faint" }, `${before || "—"} → `), element("b", {}, after || "—")),
  ]);
  const about = [...decision.labels.map(words), moment(decision.at)].join(" · ");
  return element("li", {}, whose(decision), element("small", {}, about), element("dl", {}, ...differences));
}

function section(title, note, rows) {
  if (!rows.length) return null;
  const list = (items) => element("ul", { className: "found" }, ...items);
  const rest = rows.slice(SHOWN_AT_FIRST);
  const more = rest.length ? element("details", {}, element("summary", {}, `${rest.length} more`), list(rest)) : null;
  const heading = [element("h3", {}, title), element("p", { className: "hint" }, note)];
  return element("section", {}, ...heading, list(rows.slice(0, SHOWN_AT_FIRST)), more);
}

export function replayReport(report) {
  const replayed = report.messages.replayed + report.gifts.replayed;
  if (!replayed) {
    const none = "Your text is valid, but there are no messages to replay yet. Try it in the Playground.";
    return [element("p", { className: "faint" }, none)];
  }
  const kinds = Object.entries(report.kinds).map(([label, count]) => `${label}: ${grouped(count)}`);
  const { changed, replayed: bonds } = report.scores;
  const trust =
    `Since ${moment(report.since)}. Under the rules in use, the replay gives what really happened for ` +
    `${grouped(report.reproduced)} of ${counted(replayed, "decision")}` +
    (report.reproduced < replayed ? " (rules, personas or people's styles may have changed since). " : ". ") +
    "It assumes that people would have said the same things.";
  return [
    element("p", { className: "totals" }, totals(report)),
    blindSpots(report.blind_spots),
    section("Bonds", `${grouped(changed)} of ${grouped(bonds)} would stand at another score now. Largest changes first.`, report.bonds.map(bondRow)),
    section("Decisions", `${kinds.join(" · ")}. Latest first, up to 100.`, report.decisions.map(decisionRow)),
    element("p", { className: "hint" }, trust),
  ].filter(Boolean);
}
