// The only way that these pages make elements. A string is always a text node, never markup.

/** h("p.note", {hidden: true}, "text", child). Empty children are dropped; "--name" sets a CSS variable. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  fill(element, children); // first, since a select's value needs its options
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined) continue;
    if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const button = (label, onclick, kind = "", more = {}) =>
  h(`button.button${kind}`, { type: "button", onclick, ...more }, label);

export const field = (label, control) => h("label.field", h("span", label), control);

/** `options` are [value, label] pairs. */
export const select = (options, value, change) =>
  h(
    "select",
    { value, onchange: (event) => change(event.target.value) },
    options.map(([value, label]) => h("option", { value }, label)),
  );

export const search = (label, change) =>
  h("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    autocomplete: "off",
    spellcheck: false,
    oninput: (event) => change(event.target.value),
  });

export const card = (title, hint, ...body) =>
  h("section.card", h("header", h("h2", title), hint && h("p.hint", hint)), body);

export const chips = (words, kind = "") =>
  h(
    "ul.chips",
    words.map((word) => h(`li.chip${kind}`, word)),
  );

export const problem = (error) => h("p.notice.bad", { role: "alert" }, error.message);

export const empty = (title, ...text) => h(".empty", h("h2", title), h("p", text));

export function dialog(title, ...body) {
  const close = button("Close", () => box.close(), ".quiet");
  const box = h(
    "dialog",
    { "aria-label": title, onclose: () => box.remove() },
    h("header", h("h2", title), close),
    body,
  );
  document.body.append(box);
  box.showModal();
  return box;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** A test for texts that hold every word of the query, whatever their case and accents. */
export function matching(query) {
  const words = plain(query).split(/\s+/);
  return (...texts) => {
    const text = plain(texts.join(" "));
    return words.every((word) => text.includes(word));
  };
}

/** Of the `items`, only the chosen one is a tab stop; the arrow keys, Home and End move among them. */
export function arrows(list, items) {
  list.addEventListener("keydown", (event) => {
    const all = [...list.querySelectorAll(items)].filter((item) => item.checkVisibility());
    const at = all.indexOf(event.target);
    const next = all[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: all.length - 1 }[event.key]];
    if (at < 0 || !next) return;
    event.preventDefault();
    next.focus();
  });
  const settle = (stop) => {
    const all = [...list.querySelectorAll(items)];
    stop ??= all.find((item) => item === document.activeElement);
    stop ??= all.find((item) => item.ariaCurrent === "true") ?? all[0];
    for (const item of all) item.tabIndex = item === stop ? 0 : -1;
  };
  list.addEventListener("focusin", (event) => event.target.matches(items) && settle(event.target));
  new MutationObserver(() => settle()).observe(list, { childList: true, subtree: true });
  return list;
}

export function markCurrent(list, key) {
  for (const item of list.querySelectorAll("[data-key]"))
    item.ariaCurrent = String(item.dataset.key === String(key));
}
