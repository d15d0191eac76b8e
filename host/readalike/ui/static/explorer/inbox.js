import { call } from "../api.js";
import { button, counted, empty, fill, h, matching, search } from "../dom.js";
import { findCard, FORMATS } from "../finds.js";

const LISTED = 200; // the search finds the rest

export async function inboxView() {
  const { finds, files } = await call("inbox/list");
  const title = h("h1.unseen", "Inbox");
  if (!finds.length) {
    return [
      title,
      empty(
        "No finds yet",
        "After a day with the badge, plug it in and run ",
        h("code", "readalike sync"),
        ". Its matches and swapped documents then appear here. Meanwhile, ",
        h("a", { href: "#badges" }, "watch two virtual badges meet"),
        ".",
      ),
    ];
  }
  const list = h("ul.finds");
  const count = h("p.hint.grow", { role: "status" });
  const filter = (query) => {
    const fits = matching(query);
    const found = finds.filter((find) =>
      fits(find.title, find.topic, find.contact, find.own_document, ...find.keywords),
    );
    fill(
      count,
      `${counted(found.length, "find")}, newest first`,
      found.length > LISTED && `; the first ${LISTED} are shown`,
    );
    fill(
      list,
      found.slice(0, LISTED).map((find) => findCard(find)),
    );
  };
  filter("");
  const exports = Object.entries(FORMATS).map(
    ([name, label]) => name in files && button(`Export ${label}`, () => download(name, files[name])),
  );
  return [title, h(".toolbar", search("Search finds", filter), count, exports), list];
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
