import { call, show } from "../api.js";
import { card, h, percent } from "../dom.js";
import { documentButton } from "./picker.js";
import {
  aspectField,
  chosen,
  documents,
  hueOf,
  labelOf,
  languageField,
  loadDictionary,
  loadDocuments,
  profileField,
  topicName,
} from "./state.js";
import { meter } from "./topics.js";

export async function compareView() {
  await Promise.all([loadDictionary(), loadDocuments()]);
  const result = h(".comparison");
  const nearest = h(".rows");
  const compare = () =>
    show(
      result,
      call("topics/compare", { ...chosen, first: chosen.document, second: chosen.other }),
      (found) => draw(found, narrow),
    );
  const refresh = () => {
    compare();
    show(nearest, call("topics/nearest", chosen), (pairs) =>
      pairs.length ? pairs.map(neighbour) : h("p.hint", "No other document has anything in this aspect."),
    );
  };
  const aspect = aspectField(refresh);
  const narrow = (topic) => {
    aspect.control.value = chosen.aspect = topic === chosen.aspect ? "" : topic;
    aspect.control.focus();
    refresh();
  };
  const second = documentButton("Document B", "other", compare);
  const neighbour = ({ key, distance, topic }) =>
    h(
      "button.row",
      { type: "button", onclick: () => second.picked(key) },
      h("span.topic.grow", h("span", documents.get(key)?.title), h("small", topic && labelOf(topic))),
      h("span.number", distance.toFixed(2)),
    );
  refresh();
  return [
    h("h1.unseen", "Compare"),
    h(".controls", documentButton("Document A", "document", refresh), second),
    h(
      ".compare",
      result,
      h(
        ".stack",
        card(
          "Point of view",
          "An aspect keeps one subtree. A profile weighs topics from 0 to 4.",
          h(".fields", aspect, languageField(refresh), profileField(refresh)),
        ),
        card("Nearest to A", "", nearest),
      ),
    ),
  ];
}

function draw(found, narrow) {
  const aspect = ({ topic, distance }) =>
    h(
      "button.row.bar.thin",
      {
        type: "button",
        "aria-pressed": topic === chosen.aspect,
        "--hue": hueOf(topic),
        onclick: () => narrow(topic),
      },
      h("span", labelOf(topic)),
      scale(distance),
      h("span.number", distance.toFixed(2)),
    );
  const widest = Math.max(
    ...[...found.common, ...found.differences].flatMap((part) => [part.first, part.second]),
  );
  const side = (name, share) =>
    h(`span.side.${name}`, meter(share / widest), h("span.number", percent(share)));
  const parts = (list, none) =>
    list.length
      ? list.map((part) =>
          h(".butterfly", side("first", part.first), topicName(part.topic), side("second", part.second)),
        )
      : h("p.hint", none);
  return [
    h(
      "section.card.verdict",
      h(
        "div",
        h("h2", chosen.aspect ? `Distance in ${labelOf(chosen.aspect)}` : "Distance"),
        h("output.distance", found.distance.toFixed(2)),
        scale(found.distance),
        h("p.ends.hint", h("span", "0: the same"), h("span", "1: nothing in common")),
        found.thin &&
          h("p.notice.warn", "Neither document has much in this aspect, so the distance says little."),
      ),
      h("div", h("h2", "By aspect"), h(".rows", found.aspects.map(aspect))),
    ),
    h(
      ".pair",
      card("In common", "Each topic's share of A and of B", parts(found.common, "No topic.")),
      card("Different", "What adds most to the distance", parts(found.differences, "No topic.")),
    ),
  ];
}

const scale = (distance) => h("span.scale", { "--share": String(distance) });
