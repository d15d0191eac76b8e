// An attendee chooses, sees what will be broadcast, and gets the plugged-in badge.
import { call } from "../api.js";
import { button, card, counted, field, fill, h, matching, problem, search, select } from "../dom.js";
import { cautions, heard, STRICTNESS } from "../offer.js";
import { finish, onBoard, startAgain } from "./visit.js";

// Or the browser would keep what is typed for autofill and session restore, or send it to a spelling service.
const UNREMEMBERED = { autocomplete: "off", spellcheck: false };

const REVEALED =
  "People in range can learn each topic and its keywords, and recognise a talk or text that they have too. A title is sent only when you both press to swap.";

export async function giveView() {
  const { visit, event, talks, limits } = await call("desk/begin");
  addEventListener("pagehide", () => call("desk/forget", { visit }, { keepalive: true }).catch(() => {}));
  const basket = basketOf(visit, limits);
  return [
    h(
      "header.welcome",
      h("p.eyebrow", event),
      h("h1", "What are you into?"),
      h("p", "Your badge lights up when someone nearby has chosen something like it."),
    ),
    h(
      ".desk",
      h(".stack", talks.length > 0 && programme(talks, basket), paste(limits, basket, !talks.length)),
      basket.element,
    ),
  ];
}

function programme(talks, basket) {
  let [query, track] = ["", ""];
  const rows = talks.map((talk, number) => {
    const choice = { talk: number, title: talk.title, shared: true, removed: () => (box.checked = false) };
    const onchange = () => (box.checked ? (box.checked = basket.add(choice)) : basket.remove(choice));
    const box = h("input", { type: "checkbox", autocomplete: "off", disabled: !talk.usable, onchange });
    return h(
      "label.row",
      box,
      h("span.grow", talk.title),
      h("small", talk.usable ? talk.track : "other language, or too short"),
    );
  });
  const none = h("p.hint", { hidden: true }, "No talk fits.");
  const filter = () => {
    const fits = matching(query);
    talks.forEach(
      (talk, number) =>
        (rows[number].hidden = !fits(talk.title, talk.track) || ![talk.track, ""].includes(track)),
    );
    none.hidden = rows.some((row) => !row.hidden);
  };
  const tracks = [...new Set(talks.filter((talk) => talk.usable).map((talk) => talk.track))].sort();
  const byTrack = select([["", "All tracks"], ...tracks.map((name) => [name, name])], "", (name) =>
    filter((track = name)),
  );
  Object.assign(byTrack, { ariaLabel: "Track", autocomplete: "off" });
  const listed = [true, false].map((usable) => rows.filter((_, number) => talks[number].usable === usable));
  return card(
    "Tick talks",
    "",
    h(
      ".toolbar",
      search("Search talks", (text) => filter((query = text))),
      byTrack,
    ),
    h(
      "a.skip",
      { href: "#give", onclick: (event) => (event.preventDefault(), basket.element.focus()) },
      "Skip the list of talks",
    ),
    h(".rows.scroll.talks", listed, none),
  );
}

function paste(limits, basket, open) {
  const inputs = {
    title: h("input", { ...UNREMEMBERED, maxLength: limits.title }),
    link: h("input", { ...UNREMEMBERED, maxLength: limits.link }),
    abstract: h("textarea", { ...UNREMEMBERED, maxLength: limits.abstract, rows: open ? 10 : 4 }),
  };
  const add = () => {
    const paper = Object.fromEntries(
      Object.entries(inputs).map(([name, input]) => [name, input.value.trim()]),
    );
    if (!paper.title && !paper.abstract) return inputs.title.focus();
    if (basket.add(paper)) for (const input of Object.values(inputs)) input.value = "";
  };
  return h(
    "details.card",
    { open },
    h("summary", h("h2", open ? "Paste your papers" : "Or paste a paper of your own")),
    h(
      ".paper",
      field("Title", inputs.title),
      field("DOI or link (optional)", inputs.link),
      field("Abstract", inputs.abstract),
      h("footer", button("Add this paper", add)),
    ),
  );
}

/** The choices, each with what a listener would learn of it. Nothing can be handed out before that is shown. */
function basketOf(visit, limits) {
  const choices = [];
  const list = h("ul.offers.scroll");
  const total = h("p.hint", { role: "status" });
  const failure = h("div");
  const contact = h("input", {
    ...UNREMEMBERED,
    maxLength: limits.contact,
    placeholder: "Sent only when you both press to swap",
  });
  const strictness = Object.assign(
    select(STRICTNESS, "normal", () => {}),
    { autocomplete: "off" },
  );
  const asSent = ({ talk, title, abstract, link, shared }) => ({ talk, title, abstract, link, shared });
  const usable = () => choices.filter((choice) => choice.offer?.label);

  const handOut = async () => {
    fill(failure);
    try {
      await onBoard("Making the badge yours", "desk/hand-out", {
        visit,
        choices: usable().map(asSent),
        contact: contact.value,
        strictness: strictness.value,
      });
      choices.length = 0;
      finish(
        "The badge is yours",
        h(
          "p",
          "Unplug it and wear it. When it lights up, tap to read why, and hold to wave at the other person.",
        ),
        h("p", "Bring it back here to collect your finds. This computer has already forgotten your choices."),
      );
    } catch (error) {
      fill(failure, problem(error));
    }
  };
  const confirm = button("Make this badge mine", handOut, ".primary.big");
  const count = () => {
    const onAir = usable().filter((choice) => choice.shared).length;
    const kept = usable().length - onAir;
    confirm.disabled = !usable().length || choices.some((choice) => !choice.offer);
    fill(
      total,
      !choices.length ? "" : `${counted(onAir, "choice")} on the air${kept ? `, ${kept} private` : ""}`,
    );
  };
  const remove = (choice) => {
    choices.splice(choices.indexOf(choice), 1);
    choice.item.remove();
    choice.removed?.();
    fill(failure);
    count();
  };
  const describe = (choice, body) => {
    const onchange = (event) => {
      choice.shared = event.target.checked;
      count();
    };
    const { offer, shared } = choice;
    if (offer.skipped) fill(body, h("p.notice.warn", `Left out: ${offer.skipped}.`));
    else
      fill(
        body,
        heard(offer),
        cautions(offer),
        h(
          "label.broadcast",
          h("input", { type: "checkbox", autocomplete: "off", checked: shared, onchange }),
          "Broadcast this",
          h("small", "Private: it only helps to match"),
        ),
      );
  };
  const add = (choice) => {
    if (choices.length >= limits.choices) {
      fill(
        failure,
        problem(new Error(`The desk takes ${limits.choices} talks and papers. Remove one first.`)),
      );
      return false;
    }
    const name = choice.title || "No title";
    const body = h(".stack", h("p.hint", "Reading…"));
    const item = h(
      "li",
      h(
        "header",
        h("h3", name),
        button("Remove", () => (element.focus(), remove(choice)), ".quiet", { ariaLabel: `Remove ${name}` }),
      ),
      body,
    );
    choices.push(Object.assign(choice, { item, offer: undefined }));
    list.prepend(item);
    list.scrollTop = 0;
    count();
    call("desk/preview", { visit, choices: [asSent(choice)] }).then(
      ([offer]) => {
        if (!item.isConnected) return;
        choice.offer = offer;
        choice.shared ??= offer.cautions?.length === 0; // a delicate paper waits for its owner's own tick
        describe(choice, body);
        count();
      },
      (error) => {
        if (item.isConnected) remove(choice);
        fill(failure, problem(error));
      },
    );
    return true;
  };
  const element = card(
    "What will be broadcast",
    REVEALED,
    list,
    total,
    h(".personal", field("Contact line (optional)", contact), field("Alerts", strictness)),
    failure,
    h("footer", button("Start again", startAgain, ".quiet"), confirm),
  );
  element.classList.add("basket");
  element.tabIndex = -1;
  count();
  return { element, add, remove };
}
