// What the two charts show: the hashrate of each group, and a chosen reading of each card.
import { cardColour, colourAt } from "./colours.js";
import { hashrate, whole } from "./format.js";
import { LineChart } from "./line-chart.js";
import { find, show } from "./page.js";
import { h } from "./vendor/preact/preact.js";

/**
 * @import {Reading, RigHistory, Status} from "./api.js"
 * @import {Line, Quantity} from "./line-chart.js"
 */

/** @type {(Quantity & {field: "hashrate" | "core_celsius" | "memory_celsius" | "power_watts"})[]} */
const quantities = [
  { title: "Hashrate", field: "hashrate", format: hashrate, startsAtZero: true },
  { title: "Core °C", field: "core_celsius", format: (value) => whole(value, "°C"), startsAtZero: false },
  { title: "Memory °C", field: "memory_celsius", format: (value) => whole(value, "°C"), startsAtZero: false },
  { title: "Power", field: "power_watts", format: (value) => whole(value, "W"), startsAtZero: true },
];
let chosen = quantities[0];

const rigChart = new LineChart(find("#rig-chart .chart"));
const cardChart = new LineChart(find("#card-chart .chart"));

/** @type {(values: Reading[]) => Reading} */
const sum = (values) => values.reduce((total, value) => (value === null ? total : (total ?? 0) + value), null);

/** @type {(status: Status, history: RigHistory) => Line[]} */
const groupLines = (status, history) => status.groups.flatMap(({ name }, group) => {
  const cards = status.devices.filter((card) => card.group === group);
  const reported = history.uptime_seconds.map((_, point) =>
    sum(cards.map((card) => history.hashrate[card.label]?.[point] ?? null)));
  const colour = colourAt(group);
  return [
    { label: `${name} reported`, colour, values: reported },
    { label: `${name} effective`, colour, values: history.effective_hashrate[name] ?? [], isDashed: true },
  ];
});

/** @type {(status: Status, history: RigHistory) => void} */
export function drawCharts(status, history) {
  const times = history.uptime_seconds.map((uptime) => history.start_time + uptime);
  rigChart.draw(quantities[0], times, groupLines(status, history));
  cardChart.draw(chosen, times, status.devices.map(({ label }) =>
    ({ label, colour: cardColour(label), values: history[chosen.field][label] ?? [] })));
  show("#chart-choice", quantities.map((quantity) => h("button", {
    "aria-pressed": quantity === chosen,
    onClick: () => {
      chosen = quantity;
      drawCharts(status, history);
    },
  }, quantity.title)));
}
