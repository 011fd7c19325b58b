// The tabs that are nothing but fields.

import { choice, columns, fold, lines, list, number, optional, section, text, words } from "./controls.js";
import { choices, get } from "./state.js";

const MACROS = "{{char}} stands for their name, and {{user}} for the person's.";
const longText = (path, name) => text(path, name, { rows: 2 });

export function character() {
  const example = (path, within) =>
    columns(text([...path, "user"], "Someone says", { within }), text([...path, "reply"], "They reply", { within }));
  return [
    section(
      "Who they are",
      "",
      columns(
        text(["name"], "Name", { isOneLine: true, about: "To change it in their text too, use More, then Rename." }),
        text(["nickname"], "Nickname", { isOneLine: true, placeholder: "Optional", about: "Stands for {{char}}." }),
      ),
      text(["tagline"], "Tagline", { about: "One line, shown in lists." }),
      text(["voice"], "Who they are, and how they talk", {
        rows: 5,
        about: `Their description. Small models do best with about 70 words that start “You are…”. ${MACROS}`,
      }),
      text(["scenario"], "Scenario", { placeholder: "Where the conversation takes place. Optional." }),
    ),
    section(
      "Examples",
      "Models copy their length and style closely.",
      list(["examples"], "Example", { user: "", reply: "" }, example),
    ),
    section(
      "Greetings",
      "The first thing they say. With none, their stock greeting is used.",
      list(["greetings"], "Greeting", "", longText),
      fold("In a group", list(["group_greetings"], "Group greeting", "", longText)),
    ),
  ];
}

export function moods() {
  const sound = (table, name, label = words(name)) => text([table, name], label, { isOptional: true });
  const mood = (name) => {
    const field = sound("moods", name, name === "delighted" ? "Loving, before they are friends" : undefined);
    field.classList.add("mood", name === "delighted" ? "loving" : name);
    return field;
  };
  const trait = (name, label, about) => number(["temperament", name], label, { about });
  const taste = (name) => number(["tastes", name], words(name), { blank: undefined, placeholder: "usual" });
  const tastes = columns(...[...new Set([...choices.tastes, ...Object.keys(get(["tastes"]))])].filter(Boolean).map(taste));
  tastes.classList.add("narrow");
  return [
    section(
      "How each mood sounds",
      "A short phrase for each. The rules choose the mood, and these words colour the reply.",
      columns(...choices.feelings.map(mood)),
      fold("How each tone sounds", columns(...choices.tones.map((name) => sound("tones", name)))),
    ),
    section(
      "Temperament",
      "How their score for a person moves.",
      columns(
        trait("baseline", "Baseline", "Where the score starts, and drifts back to: −74 to 100."),
        trait("half_life_hours", "Half-life, in hours", "How long a mood takes to fade by half: up to 8,760."),
        trait("gain", "Gain", "Scales what kindness earns: 0 to 3."),
        trait("loss", "Loss", "Scales what rudeness costs: 0 to 3."),
        trait("forgiveness", "Forgiveness", "Scales what an apology earns: 0 to 3."),
        trait("teasing", "Teasing", "The points for being teased: −2 to 2."),
      ),
    ),
    section("Tastes", "How much they like a gift or a kind of gift, from −1 to 1.", tastes),
  ];
}

function milestone(level) {
  const path = ["milestones", level];
  const wording = (at, within) => [
    text([...at, "title"], "Title", { within, isOneLine: true }),
    text([...at, "text"], "What they say", { within, rows: 2 }),
  ];
  const translation = ([code, name]) =>
    optional([...path, "translations", code], `the ${name} words`, { title: "", text: "" }, () =>
      wording([...path, "translations", code], `Milestone ${level} in ${name}`),
    );
  const kinds = ["story", "nickname", "keepsake"].map((kind) => [kind, words(kind)]);
  const blank = { title: "", text: "", kind: "story", translations: {} };
  const title = () => `Level ${level}: ${get([...path, "title"]) || "nothing yet"}`;
  const details = fold(
    title(),
    optional(path, `milestone ${level}`, blank, () => [
      choice([...path, "kind"], "Kind", kinds),
      ...wording(path, `Milestone ${level}`),
      fold("In other languages", ...choices.languages.slice(1).map(translation)),
    ]),
  );
  details.oninput = details.onclick = () => (details.querySelector("summary").textContent = title());
  return details;
}

export function life() {
  const rhythm = (part) => text(["life", "rhythm", part], words(part), { isOptional: true });
  return [
    section(
      "A life of their own",
      "Something to talk about. Choose what can be done without a body, since they never claim to be human.",
      lines(["life", "interests"], "What they love", { about: "Up to eight, one to a line." }),
      lines(["life", "up_to"], "What they are up to", { about: "Each line completes “You are…”. They take turns, one a day." }),
      fold("Through the day, “You are…”", columns(...choices.parts_of_day.map(rhythm))),
    ),
    section("Milestones", "What each level of friendship opens. The words are sent as they are.", ...[1, 2, 3, 4, 5].map(milestone)),
    section(
      "Joining in",
      "",
      lines(["interests"], "Words that may draw a remark", { about: "One to a line. Only in channels that are set to chatty." }),
    ),
  ];
}

const SAMPLER = {
  temperature: "0 to 2",
  top_p: "Above 0, up to 1",
  top_k: "1 to 1,000",
  min_p: "0 to 1",
  frequency_penalty: "−2 to 2",
  presence_penalty: "−2 to 2",
  repetition_penalty: "Above 0, up to 2",
};

export function settings() {
  const sampler = ([name, about]) => number(["sampler", name], words(name), { about, blank: null, placeholder: "usual" });
  const voices = [["", "Chosen for them"], ...choices.voices.map((name) => [name, words(name)])];
  return [
    section(
      "Replies and stories",
      "",
      columns(
        number(["length_scale"], "Reply length", { about: "Scales every reply: 0.25 to 10." }),
        choice(["roleplay"], "Offer story mode", [[null, "If the text is written for it"], [true, "Always"], [false, "Never"]]),
      ),
      text(["system_prompt"], "System prompt", { rows: 2, about: "Replaces the opening instruction. {{original}} inserts the usual one." }),
      text(["post_history"], "Post-history instructions", { rows: 2, about: "They follow the conversation, where models heed them most." }),
    ),
    section(
      "Voice notes",
      "",
      columns(choice(["speech", "voice"], "Speaking voice", voices), number(["speech", "pace"], "Pace", { about: "0.75 to 1.5." })),
    ),
    section(
      "A model of their own",
      "",
      text(["model"], "Model", {
        isOneLine: true,
        placeholder: "The usual one",
        about: "The name of another model on your model server, at your cost. Ignored with the embedded model.",
      }),
      fold("Sampler", columns(...Object.entries(SAMPLER).map(sampler))),
    ),
  ];
}
