// The fields of one lore entry.

import { choice, columns, fold, lines, number, text, tick } from "./controls.js";

const POSITIONS = Object.entries({
  before_char: "Before the description",
  after_char: "After the description",
  before_examples: "Before the examples",
  after_examples: "After the examples",
  before_note: "Before the author's note",
  after_note: "After the author's note",
  at_depth: "Among the messages",
});
const LOGIC = Object.entries({
  and_any: "One must be there too",
  and_all: "All must be there too",
  not_any: "None may be there",
  not_all: "Not all may be there",
});
const ROLES = Object.entries({ system: "Background", user: "The person", assistant: "The persona" });
const RECURSION = [[null, "As the lorebook says"], [true, "On"], [false, "Off"]];

export function entryFields(path, within) {
  const at = (name) => [...path, name];
  const count = (name, label, about, options) => number(at(name), label, { about, within, ...options });
  const inherited = { blank: null, placeholder: "usual" };
  return [
    columns(
      text(at("name"), "Title", { within, about: "Only for you." }),
      lines(at("keys"), "Keys", { within, about: "One to a line. Any of them brings the entry in." }),
    ),
    text(at("content"), "Text", { within, rows: 3 }),
    columns(tick(at("enabled"), "Switched on"), tick(at("constant"), "Always in the prompt, with no key")),
    fold(
      "Matching",
      columns(
        lines(at("secondary_keys"), "Second keys", { within }),
        choice(at("secondary_logic"), "Of the second keys", LOGIC),
        lines(at("exclude_keys"), "Keys that keep it out", { within }),
        count("scan_depth", "Messages searched", "", inherited),
        tick(at("whole_words"), "Whole words only"),
        tick(at("case_sensitive"), "Match letter case"),
        tick(at("use_regex"), "Keys are regular expressions"),
      ),
    ),
    fold(
      "Place in the prompt",
      columns(
        choice(at("position"), "Position", POSITIONS),
        count("insertion_order", "Order", "Lower goes earlier. Equals follow this list."),
        count("depth", "Depth", "Among the messages: how many follow it."),
        choice(at("role"), "Said by", ROLES, { about: "Among the messages: whose it is." }),
        count("priority", "Priority", "Lower is dropped first when room runs out.", inherited),
      ),
    ),
    fold(
      "Chance, groups and timers",
      columns(
        count("probability", "Chance", "0 to 100."),
        count("delay", "Delay", "It waits until the scene has this many messages."),
        count("sticky", "Sticky", "It stays in for this many messages."),
        count("cooldown", "Cooldown", "It then stays out for this many."),
        lines(at("groups"), "Groups", { within, about: "Only one entry of a group enters." }),
        count("group_weight", "Weight", "Its share in the group's draw."),
        tick(at("group_override"), "Wins its group without a draw"),
        tick(at("group_scoring"), "Loses to an entry with more matching keys"),
      ),
    ),
    fold(
      "Entries that bring in others",
      columns(
        choice(at("recursive"), "Recursion", RECURSION),
        count("delay_until_recursion", "Wait for recursion", "0 does not wait. Higher levels wait for lower ones."),
        tick(at("exclude_recursion"), "Others cannot bring this one in"),
        tick(at("prevent_recursion"), "This one cannot bring others in"),
      ),
    ),
  ];
}
