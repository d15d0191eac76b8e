// Each visit has a freshly loaded page, so that no field, undo history or variable outlasts it.
import { show } from "../api.js";
import { giveView } from "./give.js";
import { returnView } from "./return.js";
import { startAgain, watchForAbsence } from "./visit.js";

const job = location.hash === "#return" ? "#return" : "#give";
for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === job ? "page" : null;
addEventListener("hashchange", startAgain);
addEventListener("pageshow", (event) => event.persisted && startAgain());
watchForAbsence();
show(document.querySelector("main"), job === "#return" ? returnView() : giveView(), (content) => content);
