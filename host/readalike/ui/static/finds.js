import { chips, h } from "./dom.js";

/** A stranger chose the link, so it is text to read or copy, and never something to click. */
export const findCard = (find, extra) =>
  h(
    "li.card.find",
    h(
      ".about",
      h(
        "p.eyebrow",
        h(`span.tag${find.kind === "swap" ? ".good" : ""}`, find.kind === "swap" ? "Swapped" : "Match"),
        find.title && find.topic,
        h("time", find.fetched),
      ),
      h("h3", find.title || find.topic || "No title"),
      find.link && h("p.address", find.link),
      find.contact && h("p", h("span.hint", "From "), find.contact),
      chips(find.keywords),
      find.own_document && h("p.hint", `Like your ${find.private ? "private " : ""}“${find.own_document}”`),
    ),
    extra,
  );

export const FORMATS = { "finds.csv": "CSV", "finds.bib": "BibTeX", "finds.json": "JSON" };
