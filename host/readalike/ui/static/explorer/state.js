// What the views share. It lasts as long as the tab, and nothing of it is stored.
import { call } from "../api.js";
import { field, h, select } from "../dom.js";

export const chosen = { document: "", other: "", topic: "", aspect: "", profile: "", language: "auto" };
export const dictionary = { nodes: new Map(), tops: [], languages: [], credits: "" };
export const documents = new Map();

export async function loadDictionary() {
  if (dictionary.nodes.size) return;
  const { nodes, ...about } = await call("topics/tree");
  const tops = nodes.filter((node) => !Object.keys(node.parents).length).map((node) => node.topic);
  Object.assign(dictionary, about, { tops, nodes: new Map(nodes.map((node) => [node.topic, node])) });
}

export async function loadDocuments() {
  const listed = await call("documents/list");
  documents.clear();
  for (const entry of listed) documents.set(entry.key, entry);
  const [first, second] = [...documents.keys()].filter((key) => key !== chosen.document);
  if (documents.has(chosen.document)) {
    if (!documents.has(chosen.other)) chosen.other = first;
  } else Object.assign(chosen, { document: first, other: second });
}

export const labelOf = (topic) =>
  dictionary.nodes.get(topic)?.label ?? topic.split("/").pop().replaceAll("_", " ");

export const parentOf = (topic) => Object.keys(dictionary.nodes.get(topic)?.parents ?? {})[0];

/** A topic has the hue of the top topic above it. The golden angle keeps neighbours apart. */
export function hueOf(topic) {
  while (parentOf(topic)) topic = parentOf(topic);
  return String((dictionary.tops.indexOf(topic) * 137.5 + 345) % 360);
}

export const topicName = (topic) =>
  h(
    "span.topic",
    h("span", labelOf(topic)),
    h("small", parentOf(topic) ? labelOf(parentOf(topic)) : "with all subtopics"),
  );

const setting = (name, changed) => (value) => {
  chosen[name] = value;
  changed();
};

export function aspectField(changed) {
  const below = (topic) =>
    Object.keys(dictionary.nodes.get(topic).subtopics).map((sub) => [sub, `\u2003${labelOf(sub)}`]);
  const options = dictionary.tops.flatMap((top) => [[top, labelOf(top)], ...below(top)]);
  return field("Aspect", select([["", "All topics"], ...options], chosen.aspect, setting("aspect", changed)));
}

export function profileField(changed) {
  const onchange = (event) => setting("profile", changed)(event.target.value);
  return field(
    "Profile",
    h("input", { value: chosen.profile, placeholder: "Birds=2, Physics=0.5", spellcheck: false, onchange }),
  );
}

export function languageField(changed) {
  const options = [["auto", "Detect"], ...dictionary.languages, ["all", "All three"]];
  return field("Language", select(options, chosen.language, setting("language", changed)));
}
