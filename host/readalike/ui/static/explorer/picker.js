// Choosing a document: from a list, from a file, or by pasting.
import { call } from "../api.js";
import { arrows, button, counted, dialog, fill, h, matching, problem, search } from "../dom.js";
import { chosen, documents, labelOf, loadDocuments } from "./state.js";

const GROUPS = { opened: "Opened", library: "Your library", demo: "Demo documents" };
const LISTED = 200; // of a group; the search finds the rest
const MAX_FILE_MB = 40;

/** A button that names the document in `chosen[slot]`, and lets the user take another. */
export function documentButton(label, slot, changed) {
  const title = h("strong");
  const refresh = () => fill(title, documents.get(chosen[slot]).title);
  const picked = (key) => {
    chosen[slot] = key;
    refresh();
    changed();
  };
  refresh();
  const element = h(
    `button.document.${slot === "other" ? "second" : "first"}`,
    { type: "button", "aria-haspopup": "dialog", onclick: () => pick(picked) },
    h("span.eyebrow", label),
    title,
    h("span.change", "Change"),
  );
  return Object.assign(element, { picked });
}

function pick(picked) {
  const list = arrows(h(".rows.scroll"), ".row");
  const status = h("div");
  const finish = (key) => {
    box.close();
    picked(key);
  };
  const add = async (request) => {
    fill(status, h("p.hint", { role: "status" }, "Reading…"));
    try {
      const key = await request;
      await loadDocuments();
      finish(key);
    } catch (error) {
      fill(status, problem(error));
    }
  };
  const filter = (query) => fill(list, groups(matching(query), finish));
  const finder = search("Search titles and topics", filter);
  finder.onkeydown = (event) => {
    if (!["ArrowDown", "Enter"].includes(event.key)) return;
    event.preventDefault();
    list.querySelector(".row")?.[event.key === "Enter" ? "click" : "focus"]();
  };
  const text = h("textarea", {
    rows: 2,
    spellcheck: false,
    "aria-label": "Text",
    placeholder: "Or paste a text in English, Spanish or French",
  });
  const file = h("input", {
    type: "file",
    hidden: true,
    onchange: () => add(open(file.files[0])).then(() => (file.value = "")),
  });
  const box = dialog(
    "Choose a document",
    finder,
    list,
    text,
    status,
    h(
      "footer",
      h("p.hint", "Neither is added to your library."),
      file,
      button("Open a file…", () => file.click()),
      button("Use the text", () => add(call("documents/paste", { text: text.value })), ".primary"),
    ),
  );
  filter("");
  finder.focus();
}

function groups(fits, finish) {
  const found = [...documents.values()].filter((entry) => fits(entry.title, entry.about));
  if (!found.length) return h("p.hint", "No document fits.");
  const row = ({ key, title, about }) =>
    h(
      "button.row",
      { type: "button", onclick: () => finish(key) },
      h("span.grow", title),
      h("small", labelOf(about)),
    );
  return Object.entries(GROUPS).map(([group, name]) => {
    const entries = found.filter((entry) => entry.key.startsWith(group));
    const rest = entries.length - LISTED;
    return (
      entries.length > 0 && [
        h("h3.eyebrow", name),
        entries.slice(0, LISTED).map(row),
        rest > 0 && h("p.hint", `Search to reach the other ${counted(rest, "document")}.`),
      ]
    );
  });
}

async function open(file) {
  if (file.size > MAX_FILE_MB << 20)
    throw new Error(`${file.name} is over ${MAX_FILE_MB} MB. Name it to 'readalike ui' instead.`);
  const address = await new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), {
      onload: () => resolve(reader.result),
      onerror: () => reject(reader.error),
    });
    reader.readAsDataURL(file);
  });
  return call("documents/open", { name: file.name, data: address.split("base64,")[1] ?? "" });
}
