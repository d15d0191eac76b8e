// Two virtual badges. The firmware runs in the server; this view moves its clock and shows its screens.
import { call } from "../api.js";
import { button, counted, field, fill, h, problem, select } from "../dom.js";
import { STRICTNESS } from "../offer.js";

const FRAME_MS = 100;
const LONGEST_FRAME_MS = 500; // the clock rests while the tab is hidden
const HOLD_MS = 600; // as on a board
const HASTE = 10; // until the first alert or press
const PATIENCE_MS = 90_000;
const setup = { left: "astronomer", right: "stargazer", strictness: "normal", metres: 4 };

const nameOf = (reader) => (reader.name === "you" ? "Your library" : `The ${reader.name}`);

export async function badgesView() {
  const readers = await call("badges/readers");
  const status = h("p.status", { role: "status" });
  const clock = h("output.number");
  const failure = h("div");
  let presses = [];
  let pressed = false;
  let run = 0;

  const start = async () => {
    const mine = ++run;
    const running = () => mine === run && stage.isConnected;
    [presses, pressed] = [[], false];
    fill(failure);
    fill(status, "Making the two packs…");
    for (const side of sides) side.reset();
    try {
      const { meeting } = await call("badges/start", setup);
      for (let last = performance.now(), haste = 1; running();) {
        const now = performance.now();
        const ms = Math.round(Math.min(now - last, LONGEST_FRAME_MS) * haste);
        last = now;
        const seen = await call("badges/step", {
          meeting,
          ms,
          metres: setup.metres,
          presses: presses.splice(0),
        });
        if (!running()) return;
        seen.badges.forEach((badge, side) => sides[side].update(badge));
        const met = seen.badges.some((badge) => badge.counters.alerts);
        haste = met || pressed || seen.elapsed_ms > PATIENCE_MS ? 1 : HASTE;
        setText(
          clock,
          `${new Date(seen.elapsed_ms).toISOString().slice(14, 19)}${haste > 1 ? ` ×${haste}` : ""}`,
        );
        setText(status, advice(seen, met));
        await new Promise((resolve) => setTimeout(requestAnimationFrame, FRAME_MS, resolve));
      }
    } catch (error) {
      if (mine !== run) return;
      fill(status);
      fill(failure, problem(error));
    }
  };
  const setting = (name) => (value) => {
    setup[name] = value;
    start();
  };
  const sides = ["left", "right"].map((name, side) =>
    sideOf(name, readers, setting(name), (long) => {
      pressed = true;
      presses.push({ side, long });
    }),
  );
  const apart = h("span", `${setup.metres} m apart`);
  const oninput = (event) => setText(apart, `${(setup.metres = event.target.valueAsNumber)} m apart`);
  const stage = h(
    ".stage",
    sides[0].element,
    h(
      ".between",
      h(".waves", h("i"), h("i"), h("i")),
      clock,
      field(apart, h("input", { type: "range", min: 1, max: 60, value: setup.metres, oninput })),
      field("Alerts", select(STRICTNESS, setup.strictness, setting("strictness"))),
      button("Start again", start),
    ),
    sides[1].element,
  );
  start();
  return [
    h("header.intro", h("h1", "Two badges meet"), status),
    failure,
    stage,
    h(
      "p.hint.centred",
      "These are the firmware's own matching, menus and screens. Only the radio and the clock are simulated.",
    ),
  ];
}

function advice({ badges, elapsed_ms }, met) {
  if (badges.some((badge) => badge.meeting))
    return "Both badges show the same colour and word. Change the distance for warmer or colder, and hold on both to swap.";
  if (met) return "A match. Tap to read why, or hold to wave at the other badge.";
  if (elapsed_ms < PATIENCE_MS)
    return "Each radio wakes for moments, to save its battery, until the two hear each other.";
  const heard = badges.some((badge) => badge.counters.received);
  return heard
    ? "They hear each other, but have too little in common to alert."
    : "They have not heard each other. Move them closer, and share a document.";
}

/** Leaves an unchanged text alone, so that a screen reader does not say it again. */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function sideOf(name, readers, choose, press) {
  const screen = h("img", { alt: "", hidden: true });
  const asleep = h("span.asleep", { hidden: true }, "The screen sleeps. Tap to wake it.");
  const spoken = h("p.unseen.spoken", { role: "status" });
  const light = h("span.light");
  const counters = h("p.counters.hint");
  const shelf = h("ul.shelf");
  let blinking = "null";
  const element = h(
    "section.wearer",
    { "aria-label": `The ${name} badge` },
    h(
      ".device",
      h("span.slot"),
      h(".glass", screen, asleep),
      spoken,
      h(
        ".keys",
        tapKey(press),
        light,
        h("button.key", { type: "button", onclick: () => press(true) }, "Hold"),
      ),
    ),
    counters,
    h(
      ".card",
      field(
        "Worn by",
        select(
          readers.map((reader) => [reader.name, nameOf(reader)]),
          setup[name],
          choose,
        ),
      ),
      shelf,
    ),
  );
  return {
    element,
    reset() {
      const {
        titles,
        shared,
        private: hidden,
      } = readers.find((reader) => reader.name === setup[name]) ?? readers[0];
      const more = [
        shared > titles.length && `${shared - titles.length} more shared`,
        hidden && counted(hidden, "private document"),
      ].filter(Boolean);
      fill(
        shelf,
        titles.map((title) => h("li", { title }, title)),
        more.length > 0 && h("li.hint", more.join(", ")),
      );
      screen.hidden = asleep.hidden = true;
      fill(spoken);
    },
    update(badge) {
      if (screen.src !== badge.screen) screen.src = badge.screen;
      [screen.hidden, asleep.hidden] = [false, badge.lines.length > 0];
      setText(spoken, badge.lines.join(" · "));
      setText(counters, `${counted(badge.counters.sent, "frame")} sent · ${badge.counters.received} heard`);
      if (blinking !== (blinking = JSON.stringify(badge.blink))) blink(light, badge.blink);
    },
  };
}

/** As on a board, the first button also counts as a hold if it is kept down. */
function tapKey(press) {
  let timer;
  let held = false;
  const release = () => clearTimeout(timer);
  const onpointerdown = () => {
    held = false;
    timer = setTimeout(() => press((held = true)), HOLD_MS);
  };
  const onclick = (event) => (held && event.detail > 0) || press(false);
  return h(
    "button.key",
    { type: "button", onpointerdown, onpointerup: release, onpointerleave: release, onclick },
    "Tap",
  );
}

function blink(light, pattern) {
  for (const animation of light.getAnimations()) animation.cancel();
  light.classList.toggle("lit", Boolean(pattern));
  if (!pattern) return;
  const [colour, flashes, flashMs, periodMs] = pattern;
  light.style.setProperty("--colour", `rgb(${colour.map(Number)})`);
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const edges = Array.from({ length: 2 * flashes }, (_, edge) => ({
    offset: Math.min((edge * flashMs) / periodMs, 1),
    opacity: edge % 2 ? 0.35 : 1,
    easing: "step-end",
  }));
  light.animate([...edges, { offset: 1, opacity: 0.35 }], { duration: periodMs, iterations: Infinity });
}
