// A lab's missions: which are done, and the card that asks, sets the goal and then explains.
// Choosing a mission and making a prediction are plain links, which open the lab afresh.

import { element } from "../dom.js";
import { latest, note, notes } from "./history.js";
import { all, one } from "./page.js";

const card = one("#mission");
const links = all("#missions a");
let shown = "";

/** @param {import("./lab.js").View} view */
export function showMission({ name, mission, guess, told, proof }) {
  const state = JSON.stringify([mission, guess, proof]);
  if (state === shown) return;
  shown = state;
  if (proof) note("mission", `${name}/${mission}`);

  const done = latest(notes("mission"));
  for (const link of links) {
    link.ariaCurrent = String(link.dataset.mission === (mission ?? ""));
    link.classList.toggle("done", `${name}/${link.dataset.mission}` in done);
  }
  const next = links.slice(1).find((link) => !link.classList.contains("done"));
  Object.assign(one("#next"), { hidden: !next, href: next?.getAttribute("href") ?? "#" });

  card.hidden = !mission;
  card.dataset.stage = mission ? (proof ? "after" : guess ? "during" : "before") : "";
  one("#surface").inert = card.dataset.stage === "before";
  for (const part of all("[data-of]", card)) part.hidden = part.dataset.of !== mission;
  one("#told").replaceChildren(...(told ?? []).map((text) => element("p", {}, text)));
  if (!mission) return;
  if (!proof) card.focus({ preventScroll: true }); // the link that had it has gone
  // On a phone the card lies above the picture, and the two fill the screen.
  const isAbove = card.offsetWidth > one("#surface").offsetWidth;
  card.scrollIntoView({ block: isAbove ? "start" : "nearest" });
}
