// Two of the paper's views: a document's histogram, and what in it points to one topic.
import { call, show } from "../api.js";
import { arrows, card, counted, fill, h, markCurrent, percent } from "../dom.js";
import { documentButton } from "./picker.js";
import {
  aspectField,
  chosen,
  hueOf,
  labelOf,
  languageField,
  loadDictionary,
  loadDocuments,
  topicName,
} from "./state.js";

const WORDS_SHOWN = 12;

export async function topicsView() {
  await Promise.all([loadDictionary(), loadDocuments()]);
  const body = h(".topics");
  const refresh = () => show(body, call("topics/histogram", { ...chosen, profile: "" }), draw);
  refresh();
  return [
    h("h1.unseen", "Topics"),
    h(
      ".controls",
      documentButton("Document", "document", refresh),
      aspectField(refresh),
      languageField(refresh),
    ),
    body,
  ];
}

function draw(reading) {
  const text = h("p.prose.scroll", { tabIndex: 0 }, reading.text);
  const why = h("section.card.why");
  const bars = arrows(h(".rows"), ".row");
  const explain = (topic) => {
    chosen.topic = topic;
    markCurrent(bars, topic);
    show(why, call("topics/evidence", chosen), (found) => {
      for (const element of [text, why]) element.style.setProperty("--hue", hueOf(topic));
      fill(text, marked(reading.text, found.words), reading.cut && "…");
      return evidence(found, (subtopic) => {
        why.focus();
        explain(subtopic);
      });
    });
  };
  why.tabIndex = -1;
  const bar = ({ topic, score, share }) =>
    h(
      "button.row.bar",
      { type: "button", "data-key": topic, "--hue": hueOf(topic), onclick: () => explain(topic) },
      topicName(topic),
      meter(score / reading.bars[0].score),
      h("span.number", percent(share)),
    );
  fill(bars, reading.bars.map(bar));
  if (reading.bars.length) explain(reading.bars[0].topic);
  else fill(bars, h("p.hint", "Nothing in this document falls under that aspect."));
  return [
    card("Main topics", "Shares of the text. The bars discount broad topics.", bars),
    reading.bars.length > 0 && why,
    card(
      "Text",
      `${reading.language}, ${counted(reading.words, "content word")}`,
      text,
      reading.link && h("p.address.hint", reading.link),
    ),
  ];
}

export const meter = (share) => h("span.meter", { "--share": String(share) });

function evidence(found, explain) {
  const top = Math.max(...[...found.words, ...found.subtopics].map((part) => part.weight));
  const amount = (weight) => [meter(weight / top), h("span.number", weight.toFixed(4))];
  const subtopic = ({ topic, weight }) =>
    h(
      "button.row.bar.thin",
      { type: "button", onclick: () => explain(topic) },
      h("span", labelOf(topic)),
      amount(weight),
    );
  const word = ({ word, count, weight }) =>
    h(".row.bar.thin", h("span", word, count > 1 && h("small", ` ×${count}`)), amount(weight));
  const rest = found.words.length - WORDS_SHOWN;
  return [
    h(
      "header",
      h("h2", `Why “${labelOf(found.topic)}”`),
      h("p.hint", `Its weight in the document's image is ${found.weight.toFixed(4)}.`),
    ),
    found.subtopics.length > 0 && [h("h3.eyebrow", "Subtopics found"), found.subtopics.map(subtopic)],
    h("h3.eyebrow", "Words found"),
    found.words.slice(0, WORDS_SHOWN).map(word),
    rest > 0 &&
      h(
        "p.hint.more",
        "Lighter: ",
        found.words
          .slice(WORDS_SHOWN, 4 * WORDS_SHOWN)
          .map(({ word }) => word)
          .join(", "),
      ),
    h("a.more", { href: "#dictionary" }, "See this topic in the dictionary"),
  ];
}

/** The text, with the words marked the more strongly the more they weigh. */
function marked(text, words) {
  const weights = new Map(
    words.flatMap(({ forms, weight }) => forms.map((form) => [form, weight / words[0].weight])),
  );
  const longest = Math.max(...[...weights.keys()].map((form) => form.split(" ").length));
  const parts = text.split(/([\p{L}\p{M}\p{N}]+)/u); // the odd ones are words
  const nodes = [parts[0]];
  for (let at = 1; at < parts.length;) {
    const phrase = (length) =>
      parts
        .slice(at, at + 2 * length)
        .filter((_, index) => index % 2 === 0)
        .join(" ")
        .toLowerCase();
    let length = longest;
    while (length > 0 && !weights.has(phrase(length))) length--;
    const end = Math.min(at + 2 * Math.max(length, 1) - 1, parts.length - 1);
    const spelled = parts.slice(at, end).join("");
    nodes.push(
      length > 0 ? h("mark", { "--share": String(weights.get(phrase(length))) }, spelled) : spelled,
      parts[end],
    );
    at = end + 1;
  }
  return nodes;
}
