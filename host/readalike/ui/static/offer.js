import { chips, h } from "./dom.js";

/** All that a listener learns of one document. */
export const heard = (offer) => h(".heard", h("strong", offer.label), chips(offer.keywords, ".air"));

const CAUTIONS = { draft: "may be a draft" };

export const cautions = (offer) =>
  offer.cautions.length > 0 &&
  h(
    "p.notice.warn",
    `Take care: this ${offer.cautions.map((kind) => CAUTIONS[kind] ?? `touches on ${kind}`).join(", and ")}.`,
  );

export const STRICTNESS = [
  ["many", "Many"],
  ["normal", "Normal"],
  ["strict", "Strict"],
];
