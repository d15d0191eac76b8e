// A badge comes back: its finds go to the attendee, and only then is it wiped.
import { button, counted, fill, h, problem } from "../dom.js";
import { findCard, FORMATS } from "../finds.js";
import { finish, onBoard, startAgain } from "./visit.js";

export async function returnView() {
  const failure = h("div");
  const attempt = (job) => async () => {
    fill(failure);
    try {
      await job();
    } catch (error) {
      if (error.name !== "AbortError") fill(failure, problem(error));
    }
  };
  const read = attempt(async () => {
    const badge = await onBoard("Reading the badge", "desk/read");
    fill(view, handOver(badge, attempt, read, failure));
    view.focus();
  });
  const view = h(
    ".stack",
    { tabIndex: -1 },
    h(
      ".finish",
      h("h1", "Welcome back"),
      h("p", "Plug the badge in. You get its finds first, and then it is wiped for the next wearer."),
      failure,
      button("Read the badge", read, ".primary.big"),
    ),
  );
  return view;
}

function handOver({ badge, entries, finds, files, own_library }, attempt, read, failure) {
  const wipe = button(
    "Wipe the badge",
    attempt(async () => {
      await onBoard("Wiping the badge", "desk/wipe", { badge, handed_over: entries });
      finish(
        "The badge is wiped",
        h("p", "It is ready for the next attendee, and this computer has kept none of its finds."),
      );
    }),
    ".danger",
    { disabled: finds.length > 0 },
  );
  const onchange = (event) => (wipe.disabled = !event.target.checked);
  // A plain download would stay in this computer's Downloads folder, so the attendee names the place.
  const saves =
    "showSaveFilePicker" in window &&
    Object.entries(FORMATS).map(
      ([name, label]) =>
        name in files &&
        button(
          `Save ${label}…`,
          attempt(() => save(name, files[name])),
        ),
    );
  const code = (find) => h("img.code", { src: find.code, alt: `QR code of ${find.title || find.topic}` });
  return [
    h(
      "header.welcome",
      h("h1", finds.length ? `Your ${counted(finds.length, "find")}` : "This badge has no finds"),
      finds.length > 0 &&
        h(
          "p",
          `Scan each code with your phone, or print the list${saves ? ", or save it to your own USB drive" : ""}.`,
        ),
    ),
    own_library &&
      h(
        "p.notice.warn",
        "This badge was set up from someone's own library, not at this desk. Wipe it only if they agree.",
      ),
    finds.length > 0 && [
      h(
        ".toolbar",
        button("Print", () => print()),
        saves,
      ),
      h(
        "ul.finds",
        finds.map((find) => findCard(find, code(find))),
      ),
    ],
    h(
      ".card.closing",
      failure,
      h(
        "footer",
        finds.length > 0 &&
          h(
            "label.broadcast.grow",
            h("input", { type: "checkbox", autocomplete: "off", onchange }),
            "I have my finds. After the wipe they are gone.",
          ),
        button("Read it again", read, ".quiet"),
        button("Keep the badge as it is", startAgain),
        wipe,
      ),
    ),
  ];
}

async function save(suggestedName, text) {
  const file = await (await showSaveFilePicker({ suggestedName })).createWritable();
  await file.write(text);
  await file.close();
}
