import { fill, problem } from "./dom.js";

/** Rejects with an Error whose message is for the user. */
export async function call(name, fields = {}, options = {}) {
  const response = await fetch(`api/${name}`, {
    ...options,
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(fields),
  }).catch(() => {
    throw new Error("readalike does not answer. Run 'readalike ui' again, and open the new address.");
  });
  const answer = await response.json().catch(() => ({ error: `${response.statusText}. Try again.` }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

const latest = new WeakMap();

/** Fills a region with what `draw` makes of an answer, or with the failure. The newest request wins. */
export async function show(region, request, draw) {
  latest.set(region, request);
  region.ariaBusy = "true";
  let content;
  try {
    const answer = await request;
    if (latest.get(region) === request) content = draw(answer);
  } catch (error) {
    content = problem(error);
  }
  if (latest.get(region) !== request) return;
  region.ariaBusy = "false";
  fill(region, content);
}
