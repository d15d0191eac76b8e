import { show } from "../api.js";
import { fill, h } from "../dom.js";
import { badgesView } from "./badges.js";
import { compareView } from "./compare.js";
import { dictionaryView } from "./dictionary.js";
import { inboxView } from "./inbox.js";
import { libraryView } from "./library.js";
import { topicsView } from "./topics.js";

const VIEWS = {
  topics: ["Topics", topicsView],
  dictionary: ["Dictionary", dictionaryView],
  compare: ["Compare", compareView],
  library: ["Library", libraryView],
  inbox: ["Inbox", inboxView],
  badges: ["Badges", badgesView],
};
const main = document.querySelector("main");
const links = Object.entries(VIEWS).map(([name, [label]]) => h("a", { href: `#${name}` }, label));
fill(document.querySelector("nav"), links);

function route() {
  const asked = location.hash.slice(1);
  const name = Object.hasOwn(VIEWS, asked) ? asked : "topics";
  const [label, view] = VIEWS[name];
  document.title = `${label} · readalike`;
  for (const link of links) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  if (main.contains(document.activeElement)) main.focus();
  fill(main);
  show(main, view(), (content) => content);
}

addEventListener("hashchange", route);
route();
