// The paper's view of the dictionary: a tree, and each topic's keywords.
import { call, show } from "../api.js";
import { arrows, card, counted, fill, h, markCurrent, matching, search } from "../dom.js";
import { chosen, dictionary, hueOf, labelOf, loadDictionary, parentOf } from "./state.js";
import { meter } from "./topics.js";

const SPELLINGS = 3;
const subtopicsOf = (topic) => Object.keys(dictionary.nodes.get(topic).subtopics);

export async function dictionaryView() {
  await loadDictionary();
  const tree = arrows(h("ul.tree.scroll", { role: "tree", "aria-label": "Topics" }), ".row");
  const detail = h("section.card", { tabIndex: -1 });
  const choose = (topic) => {
    chosen.topic = topic;
    markCurrent(tree, topic);
    detail.style.setProperty("--hue", hueOf(topic));
    show(detail, call("topics/keywords", { topic }), (node) => keywords(node, jump));
  };
  const filter = (query) => {
    const fits = matching(query);
    const found = query.trim()
      ? [...dictionary.nodes.keys()].filter((topic) => fits(topic))
      : dictionary.tops;
    fill(
      tree,
      found.length
        ? found.map((topic) => branch(topic, choose, !query.trim()))
        : h("li.hint", "No topic fits."),
    );
    markCurrent(tree, chosen.topic);
  };
  const finder = search("Search topics", filter);
  const jump = (topic) => {
    detail.focus();
    choose(topic);
    filter((finder.value = ""));
  };
  choose(chosen.topic || (subtopicsOf(dictionary.tops[0])[0] ?? dictionary.tops[0]));
  filter("");
  requestAnimationFrame(() =>
    tree.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" }),
  );
  return [
    h("h1.unseen", "Dictionary"),
    h(".split", card("Topic tree", counted(dictionary.nodes.size, "topic"), finder, tree), detail),
  ];
}

function leadsToChosen(topic) {
  for (let above = parentOf(chosen.topic); above; above = parentOf(above)) if (above === topic) return true;
  return false;
}

/** Subtopics are made only while open: in a graph, the ways down can far outnumber the topics. */
function branch(topic, choose, unfold) {
  const subtopics = subtopicsOf(topic);
  const below = h("ul", { role: "group" });
  const open = (on) => {
    if (!subtopics.length) return;
    row.ariaExpanded = String(on);
    fill(below, on && subtopics.map((subtopic) => branch(subtopic, choose, unfold)));
  };
  const onkeydown = ({ key }) => {
    const isOpen = row.ariaExpanded === "true";
    if (key === "ArrowRight") isOpen ? below.querySelector(".row").focus() : open(true);
    if (key === "ArrowLeft") isOpen ? open(false) : item.parentElement.closest("li")?.firstChild.focus();
  };
  const onclick = () => {
    open(row.ariaExpanded !== "true" || chosen.topic !== topic);
    choose(topic);
  };
  const count = subtopics.length || dictionary.nodes.get(topic).keyword_count;
  const row = h(
    "button.row",
    { type: "button", role: "treeitem", "data-key": topic, "--hue": hueOf(topic), onclick, onkeydown },
    h("span.grow", labelOf(topic)),
    h("small", counted(count, subtopics.length ? "topic" : "keyword")),
  );
  const item = h("li", { role: "none" }, row, below);
  open(unfold && leadsToChosen(topic));
  return item;
}

function keywords(node, jump) {
  const links = (title, weights) =>
    Object.keys(weights).length > 0 &&
    h(
      ".links",
      h("h3.eyebrow", title),
      Object.entries(weights).map(([topic, weight]) =>
        h(
          "button.chip.hued",
          { type: "button", onclick: () => jump(topic) },
          labelOf(topic),
          weight !== 1 && h("small", ` ×${weight}`),
        ),
      ),
    );
  const row = ({ spellings, link }) =>
    h(
      "tr",
      dictionary.languages.map(([code]) =>
        h("td", { lang: code }, spellings[code]?.slice(0, SPELLINGS).join(", ") ?? h("span.hint", "–")),
      ),
      h("td", h(".weight", meter(link), h("span.number", link.toFixed(2)))),
    );
  const about = node.keyword_count
    ? `The heaviest ${node.keywords.length} of ${counted(node.keyword_count, "keyword")}. A link's weight is about the chance that the word signals the topic.`
    : "It has no keywords of its own: its weight is the sum of its subtopics'.";
  return [
    h("header", h("h2.large", node.label), h("p.hint", about)),
    links("Part of", node.parents),
    links("Subtopics", node.subtopics),
    node.keywords.length > 0 &&
      h(
        "table",
        h(
          "thead",
          h(
            "tr",
            dictionary.languages.map(([, name]) => h("th", name)),
            h("th", "Link"),
          ),
        ),
        h("tbody", node.keywords.map(row)),
      ),
    h("p.hint.more", dictionary.credits),
  ];
}
