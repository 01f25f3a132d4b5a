// The rig's main figures.
import { counted, dotted, duration, hashrate, percent, scaled, whole } from "./format.js";
import { h } from "./vendor/preact/preact.js";

/**
 * @import {ComponentChildren} from "preact"
 * @import {Card, EffectiveRate, Shares, Status} from "./api.js"
 */

/** @type {(title: string, figure: string, note: string, tone?: string) => ComponentChildren} */
const tile = (title, figure, note, tone = "") => h("div", { key: title },
  h("dt", null, title), h("dd", { class: `figure ${tone}` }, figure), h("dd", null, h("small", null, note)));

/** @type {(effective: ?EffectiveRate) => string} */
function effectiveText(effective) {
  if (!effective?.hashrate) return "no effective rate yet";
  const margin = percent(effective.margin / effective.hashrate);
  return `effective ${hashrate(effective.hashrate)} ±${margin} over ${duration(effective.seconds)}`;
}

/** @type {(cards: Card[]) => ComponentChildren} */
function cardsTile(cards) {
  const mining = cards.filter((card) => card.state === "mining" && !card.trouble?.stops_mining).length;
  const paused = cards.filter((card) => card.state === "paused").length;
  const stopped = cards.filter((card) => card.trouble?.stops_mining).length;
  const tone = stopped > 0 ? "error" : mining < cards.length ? "warning" : "good";
  const note = dotted(stopped > 0 && `${stopped} in trouble`, paused > 0 && `${paused} paused`);
  return tile("Cards mining", `${mining} of ${cards.length}`, note, tone);
}

/** @type {(shares: Shares) => string} */
export const lostShares = ({ stale, rejected, unanswered }) =>
  dotted(`${stale} stale`, `${rejected} rejected`, unanswered > 0 && `${unanswered} unanswered`);

/**
 * Hashrates and difficulties of two algorithms do not compare, so each group has its own.
 * @type {(status: Status) => ComponentChildren}
 */
export function totals({ devices, groups, shares, power_watts }) {
  const only = groups.length === 1 ? groups[0] : null;
  const finders = groups.filter((group) => group.shares.blocks > 0);
  return [
    groups.map((group) => tile(`Hashrate, ${group.name}`, hashrate(group.hashrate), effectiveText(group.effective))),
    cardsTile(devices),
    tile("Accepted shares", shares.accepted.toLocaleString(), lostShares(shares)),
    only && tile("Best share", only.shares.best_difficulty_text ?? "–",
      only.difficulty_text ? `pool's difficulty ${only.difficulty_text}` : ""),
    tile("Power", whole(power_watts, "W"), only?.hashes_per_joule ? scaled(only.hashes_per_joule, "H/J") : ""),
    shares.blocks > 0 &&
      tile("Found", counted(shares.blocks, "block"), dotted(...finders.map((group) => group.name)), "good"),
  ];
}
