// The library. Every way to share leads through a preview, whose ticket is all that the server accepts.
import { call, show } from "../api.js";
import {
  arrows,
  button,
  counted,
  dialog,
  fill,
  h,
  markCurrent,
  matching,
  problem,
  search,
  select,
} from "../dom.js";
import { cautions, heard } from "../offer.js";
import { chosen, hueOf, labelOf, loadDictionary } from "./state.js";

const LISTED = 300; // the search finds the rest
const KINDS = [
  ["", "All"],
  ["true", "Shared"],
  ["false", "Private"],
];

export async function libraryView() {
  let [library] = await Promise.all([call("library/list"), loadDictionary()]);
  let [query, kind, current] = ["", "", library.documents[0].id];
  const list = arrows(h(".rows.scroll"), ".row");
  const count = h("p.hint");
  const status = h("div", { role: "status" });
  const detail = h("section.card.detail", { tabIndex: -1 });

  const visible = () => {
    const fits = matching(query);
    return library.documents.filter(
      (one) => fits(one.title, one.topic ?? "") && String(one.shared).startsWith(kind),
    );
  };
  const row = (one) =>
    h(
      "button.row",
      { type: "button", "data-key": one.id, onclick: () => choose(one.id) },
      h("span.dot", { "--hue": one.topic ? hueOf(one.topic) : undefined }),
      h("span.topic.grow", h("span", one.title), h("small", one.topic ? labelOf(one.topic) : one.skipped)),
      state(one),
    );
  const filter = () => {
    const found = visible();
    const shared = library.documents.filter((one) => one.shared).length;
    fill(
      count,
      `${counted(library.documents.length, "document")}, ${shared.toLocaleString("en")} shared, under the table “${library.table}”`,
    );
    fill(
      list,
      found.slice(0, LISTED).map(row),
      !found.length && h("p.hint", "No document fits."),
      found.length > LISTED &&
        h("p.hint", `Search to reach the other ${counted(found.length - LISTED, "document")}.`),
    );
    markCurrent(list, current);
  };
  const choose = (id) => {
    markCurrent(list, (current = id));
    return show(detail, call("library/show", { id }), (one) => describe(one, library.practice, actions));
  };
  const change = async (request, done) => {
    try {
      const message = done(await request);
      library = await call("library/list");
      fill(
        status,
        h(
          "p.notice.good",
          library.practice ? "Done, in the practice library. Nothing goes on the air." : message,
        ),
      );
    } catch (error) {
      fill(status, problem(error));
    }
    filter();
    await choose(current);
    detail.focus();
  };
  const actions = {
    share: (ticket) =>
      change(
        call("library/share", { ticket }),
        ({ shared }) =>
          `Shared ${counted(shared, "document")}. The badge follows at its next 'readalike sync'.`,
      ),
    unshare: (id) => change(call("library/unshare", { ids: [id] }), ({ note }) => `Unshared. ${note}`),
  };
  filter();
  choose(current);
  return [
    h("h1.unseen", "Library"),
    library.practice &&
      h(
        "p.notice",
        "Your library is empty, so this is a practice one of the demo documents. ",
        h("code", "readalike add PATH"),
        " reads your own.",
      ),
    status,
    h(
      ".split.even",
      h(
        "section.card",
        h("header", h("h2", "Documents"), count),
        h(
          ".toolbar",
          search("Search titles and topics", (text) => filter((query = text))),
          Object.assign(
            select(KINDS, kind, (value) => filter((kind = value))),
            { ariaLabel: "Show" },
          ),
        ),
        list,
        h(
          "footer",
          button("Share those listed…", () =>
            preview({ ids: visible().map((one) => one.id) }, actions.share),
          ),
          button("Suggest what to share…", () => preview({ suggest: true }, actions.share), ".primary"),
        ),
      ),
      detail,
    ),
  ];
}

const state = (one) => h(`span.tag${one.shared ? ".good" : ""}`, one.shared ? "Shared" : "Private");

function describe(one, practice, actions) {
  const explore = () => (chosen.document = `library:${one.id}`);
  const air = one.summary
    ? [
        h(
          "h3.eyebrow",
          one.shared ? "On the air: anyone in range learns" : "If shared, anyone in range would learn",
        ),
        heard(one),
        bits(one.summary),
        h(
          "p.hint",
          `These ${one.summary.length / 2} bytes are all that is broadcast; someone who has the same text can recognise them. The title and link leave the badge only when both wearers press to swap.`,
        ),
        cautions(one),
      ]
    : h("p.notice.warn", `It cannot be shared: ${one.skipped}.`);
  return [
    h("header", state(one), h("h2.large", one.title), h("p.address.hint", one.link || one.source)),
    h("p.prose.excerpt", one.excerpt),
    air,
    h(
      "footer",
      !practice && h("a", { href: "#topics", onclick: explore }, "See its topics"),
      one.shared
        ? button("Stop sharing", () => actions.unshare(one.id))
        : one.summary && button("Share this document", () => actions.share(one.ticket), ".primary"),
    ),
  ];
}

/** A column for each byte. */
function bits(hex) {
  const bytes = hex.match(/../g).map((pair) => parseInt(pair, 16));
  const cells = bytes.flatMap((byte) =>
    Array.from({ length: 8 }, (_, bit) => h((byte >> bit) & 1 ? "i.set" : "i")),
  );
  return h(".bits", { role: "img", "aria-label": `The summary: ${hex}`, title: hex }, cells);
}

function preview(request, share) {
  const body = h(".plan");
  const box = dialog("Before anything is shared", body);
  const offer = (one) => h("li", h("h3", one.title), heard(one), cautions(one));
  show(body, call("library/plan", request), (plan) => [
    h(
      "p",
      plan.offers.length
        ? "Anyone in range would learn each topic and its keywords, but no title."
        : "There is nothing more to share here.",
    ),
    h(
      ".scroll",
      { tabIndex: 0 },
      h("ul.offers", plan.offers.map(offer)),
      plan.left_out.length > 0 &&
        h(
          "details",
          { open: !plan.offers.length },
          h(
            "summary",
            `Left out ${counted(plan.left_out.length, "document")}, which you can share only one by one`,
          ),
          h(
            "ul",
            plan.left_out.map((one) =>
              h("li.row", h("span.grow", one.title), h("span.tag.warn", one.cautions.join(", "))),
            ),
          ),
        ),
      plan.unsummarised > 0 &&
        h("p.hint", `Left out ${counted(plan.unsummarised, "document")} that the table cannot judge.`),
      plan.already_shared > 0 && h("p.hint", `Already shared: ${counted(plan.already_shared, "document")}.`),
    ),
    plan.offers.length > 0 &&
      h(
        "footer",
        button(
          `Share ${counted(plan.offers.length, "document")}`,
          () => {
            box.close();
            share(plan.ticket);
          },
          ".primary",
        ),
      ),
  ]);
}
