// The end of a visit, and the wait for a board.
import { call } from "../api.js";
import { button, fill, h } from "../dom.js";

const ABSENCE_MS = 5 * 60_000;
const NEWS_MS = 400;
const main = document.querySelector("main");
let working = false;
let absence;

export function startAgain() {
  fill(main);
  location.reload();
}

function awaitAbsence() {
  clearTimeout(absence);
  absence = setTimeout(() => (working ? awaitAbsence() : startAgain()), ABSENCE_MS);
}

/** An attendee who walks away leaves an empty page. */
export function watchForAbsence() {
  for (const kind of ["pointerdown", "keydown", "input", "wheel"])
    addEventListener(kind, awaitAbsence, { capture: true, passive: true });
}

/** Replaces all that is on the page. */
export function finish(title, ...text) {
  const next = button("Next attendee", startAgain, ".primary.big");
  fill(main, h(".finish", h("span.tick", { "aria-hidden": true }, "✓"), h("h1", title), text, next));
  next.focus();
}

/** A job on the board, behind a dialog that shows how far it is. */
export async function onBoard(title, name, fields) {
  const bar = h("progress", { "aria-label": title });
  const news = h("p.hint", { role: "status" }, "Looking for the badge…");
  const box = h(
    "dialog.working",
    { "aria-label": title, closedBy: "none", oncancel: (event) => event.preventDefault() },
    h("h2.large", title),
    bar,
    news,
    h("p", "Leave it plugged in."),
  );
  document.body.append(box);
  box.showModal();
  working = true;
  const asking = setInterval(async () => {
    const { message, share } = await call("desk/progress").catch(() => ({}));
    if (message && message !== news.textContent) fill(news, message);
    if (share) bar.value = share;
    else bar.removeAttribute("value");
  }, NEWS_MS);
  try {
    return await call(name, fields);
  } finally {
    clearInterval(asking);
    working = false;
    box.close();
    box.remove();
    awaitAbsence();
  }
}
