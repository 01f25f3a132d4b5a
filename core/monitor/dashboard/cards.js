// The table of cards.
import { cardColour } from "./colours.js";
import { cardButton } from "./controls.js";
import { counted, dotted, hashrate, scaled, whole } from "./format.js";
import { h } from "./vendor/preact/preact.js";

/**
 * @import {ComponentChildren} from "preact"
 * @import {Card, Status} from "./api.js"
 * @typedef {{title: string, isWide?: boolean, value: (card: Card) => string, note?: (card: Card) => string}} Column
 */

/** @type {(title: string, value: number | null, format: (value: number) => string) => string} */
const noteOf = (title, value, format) => (value === null ? "" : `${title} ${format(value)}`);

/**
 * A narrow screen leaves out the wide ones, and all notes.
 * @type {Column[]}
 */
const columns = [
  {
    title: "Hashrate",
    value: (card) => hashrate(card.hashrate),
    note: (card) => noteOf("verified", card.state === "mining" ? card.verified_hashrate : null, hashrate),
  },
  {
    title: "Core",
    value: ({ sensors }) => whole(sensors.core_celsius, "°C"),
    note: ({ sensors }) => noteOf("junction", sensors.junction_celsius, (celsius) => whole(celsius, "°C")),
  },
  { title: "Memory", value: ({ sensors }) => whole(sensors.memory_celsius, "°C") },
  { title: "Fan", value: ({ sensors }) => whole(sensors.fan_percent, "%") },
  {
    title: "Power",
    value: ({ sensors }) => whole(sensors.power_watts, "W"),
    note: (card) => (card.hashes_per_joule === null ? "" : scaled(card.hashes_per_joule, "H/J")),
  },
  {
    title: "Clocks",
    isWide: true,
    value: ({ sensors }) => whole(sensors.core_megahertz, "MHz"),
    note: ({ sensors }) => noteOf("memory", sensors.memory_megahertz, (megahertz) => whole(megahertz, "MHz")),
  },
  {
    title: "Shares",
    isWide: true,
    value: ({ shares }) => shares.accepted.toLocaleString(),
    note: ({ shares }) => (shares.best_difficulty_text ? `best ${shares.best_difficulty_text}` : ""),
  },
];

/** @type {(card: Card) => string} */
export function cardState({ state, off_schedule, trouble }) {
  if (trouble?.stops_mining && ["starting", "building"].includes(state)) return "restarting";
  if (trouble?.stops_mining && state === "mining") return "not hashing";
  if (state === "idle") return "waiting for work";
  if (state === "building") return "building the DAG";
  return state === "paused" && off_schedule ? "paused by the schedule" : state.replaceAll("_", " ");
}

/**
 * Leaves out the brand, which would take the model's room on a phone.
 * @type {(card: Card) => string}
 */
const modelOf = (card) => card.name.replace(/^(NVIDIA |AMD )?(GeForce |Radeon )(?=[A-Z]+ \d)/, "");

/** @type {(card: Card) => string} */
function toneOf({ state, trouble }) {
  if (trouble) return trouble.stops_mining ? "error" : "warning";
  return state === "mining" ? "good" : "warning";
}

/**
 * What has gone wrong so far. The last fault is left out beside a present trouble, lest it be taken for the cause.
 * @type {(card: Card) => string}
 */
const recordOf = ({ shares, restarts, wrong_results, last_fault, trouble }) => dotted(
  shares.blocks > 0 && `${counted(shares.blocks, "block")} found`,
  shares.stale > 0 && counted(shares.stale, "stale share"),
  shares.rejected > 0 && counted(shares.rejected, "rejected share"),
  wrong_results > 0 && counted(wrong_results, "wrong result"),
  restarts > 0 && counted(restarts, "restart"),
  !trouble && last_fault && `earlier fault: ${last_fault}`);

/** @type {(status: Status, card: Card) => ComponentChildren} */
function cardRows(status, card) {
  const record = recordOf(card);
  const group = status.groups.length > 1 && status.groups[card.group].name;
  const throttle = card.throttle_percent < 100 && `throttled to ${card.throttle_percent}%`;
  return h("tbody", { key: card.label, id: `card-${card.label}`, class: card.trouble ? "troubled" : "" },
    h("tr", null,
      h("th", { class: "card", scope: "row" },
        h("span", { class: "swatch", style: { background: cardColour(card.label) } }), card.label,
        h("span", { class: "name", title: card.name }, modelOf(card)),
        h("small", null, dotted(card.pci, card.backend))),
      h("td", { class: `state ${toneOf(card)}` }, cardState(card), h("small", null, dotted(group, throttle)),
        card.state === "building" && h("progress", { value: card.build_fraction ?? 0 })),
      columns.map(({ title, isWide, value, note }) =>
        h("td", { "data-title": title, class: isWide ? "wide" : "" },
          value(card), note && h("small", { class: "wide" }, note(card)))),
      h("td", { class: "action" }, cardButton(status, card))),
    record && h("tr", null, h("td", { class: "record", colSpan: columns.length + 3 }, record)));
}

/** @type {(status: Status) => ComponentChildren} */
export const cardTable = (status) => h("table", null,
  h("thead", null, h("tr", null,
    h("th", { class: "card" }, "Card"), h("th", { class: "state" }, "State"),
    columns.map(({ title }) => h("th", null, title)), h("td", null))),
  status.devices.map((card) => cardRows(status, card)));
