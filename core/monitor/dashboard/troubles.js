// What needs the owner's attention: its cause, and what happens next.
import { cardState } from "./cards.js";
import { canRetry, retryButton } from "./controls.js";
import { counted, duration, sentence } from "./format.js";
import { h } from "./vendor/preact/preact.js";

/**
 * @import {ComponentChildren} from "preact"
 * @import {Card, Group, Status} from "./api.js"
 * @typedef {{tone: "warning" | "error", headline: string, details: string[], cards?: Card[]}} Trouble
 */

/**
 * Cards with the same trouble share an entry, so that a dead driver does not fill the screen.
 * @type {(cards: Card[]) => Trouble[]}
 */
function cardTroubles(cards) {
  const keyOf = (/** @type {Card} */ card) => JSON.stringify([card.state, card.trouble?.cause, card.trouble?.next]);
  return cards.flatMap((card) => {
    const alike = cards.filter((other) => keyOf(other) === keyOf(card));
    if (!card.trouble || alike[0] !== card) return [];
    const { cause, next, retry_in_seconds: wait, stops_mining: isStopped } = card.trouble;
    const names = alike.length > 4 ? counted(alike.length, "card") : alike.map(({ label }) => label).join(", ");
    return {
      tone: isStopped ? "error" : "warning",
      headline: `${names}: ${isStopped ? cardState(card) : "needs attention"}`,
      details: [cause, wait === null ? next : `${next} in ${duration(wait)}`],
      cards: alike,
    };
  });
}

/** @type {(group: Group) => Trouble[]} */
function poolTroubles({ name, pools, problem, doubt }) {
  const live = pools.find((pool) => pool.live);
  const failed = pools.filter((pool) => pool !== live && pool.problem);
  const causes = failed.map((pool) => `${pool.name}: ${pool.problem}`);
  if (!live) {
    if (failed.length === 0) return [{ tone: "warning", headline: `${name}: connecting to a pool`, details: [] }];
    return [{ tone: "error", headline: `${name}: no pool works`, details: [...causes, "Adit keeps trying"] }];
  }
  if (problem) {
    const next = pools.length > 1 ? "Adit keeps trying all its pools" : "Adit keeps trying it, as it has no backup";
    return [{ tone: "error", headline: `${name}: the pool does not pay`, details: [problem, next] }];
  }
  if (doubt) return [{ tone: "warning", headline: `${name}: the pool may not be paying`, details: [doubt] }];
  if (!failed.some((pool) => pool.preferred)) return [];
  const comeback = "Adit goes back to the first pool when it works again";
  return [{ tone: "warning", headline: `${name}: on a backup pool`, details: [...causes, comeback] }];
}

/**
 * Lists the worst first.
 * @type {(status: Status) => Trouble[]}
 */
export function troublesOf(status) {
  const troubles = [...status.groups.flatMap(poolTroubles), ...cardTroubles(status.devices)];
  if (status.paused === "request") {
    troubles.unshift({ tone: "warning", headline: "The rig is paused", details: ["No card mines until it resumes"] });
  }
  if (status.unserved.length > 0) {
    const details = ["No plugin can mine on it", "Run adit doctor on the rig to see why"];
    troubles.push({ tone: "warning", headline: `${status.unserved.join(", ")}: not in use`, details });
  }
  return ["error", "warning"].flatMap((tone) => troubles.filter((trouble) => trouble.tone === tone));
}

/** @type {(status: Status, troubles: Trouble[]) => ComponentChildren} */
export const troubleList = (status, troubles) => troubles.map(({ tone, headline, details, cards }) =>
  h("li", { class: tone, key: headline },
    h("div", null, h("b", null, headline), h("p", null, details.filter(Boolean).map(sentence).join(" "))),
    cards?.every(canRetry) && retryButton(status, cards)));
