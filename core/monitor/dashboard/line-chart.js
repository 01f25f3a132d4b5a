// A chart of lines over clock time. Its legend gives the values under the pointer or finger, or else the latest.
import { clockTime } from "./format.js";

/**
 * @import {Reading} from "./api.js"
 * @import UPlot from "uplot"
 * @typedef {{label: string, colour: string, isDashed?: boolean, values: Reading[]}} Line
 * @typedef {{title: string, format: (value: Reading) => string, startsAtZero: boolean}} Quantity
 */

const height = 220;

/** @type {(name: string) => () => string} */
const themeColour = (name) => () => getComputedStyle(document.documentElement).getPropertyValue(name);

/** @type {(plot: UPlot, ticks: number[], axis: number, space: number, step: number) => string[]} */
const timeLabels = (_plot, ticks, _axis, _space, step) =>
  ticks.map((tick) => new Date(tick * 1000).toLocaleTimeString([], { timeStyle: step < 60 ? "medium" : "short" }));

/** @type {(format: (value: number) => string) => UPlot.Series.Value} */
const legendValue = (format) => (plot, _value, series, pointedAt) => {
  const value = plot.data[series][pointedAt ?? plot.data[0].length - 1];
  return typeof value === "number" ? format(value) : "–";
};

/** @type {(line: Line, quantity: Quantity) => UPlot.Series} */
const seriesOf = ({ label, colour, isDashed }, { format }) => ({
  label,
  stroke: colour,
  width: isDashed ? 1.5 : 2,
  dash: isDashed ? [5 * devicePixelRatio, 4 * devicePixelRatio] : [],
  points: { show: false },
  value: legendValue(format),
});

/** @type {(quantity: Quantity, lines: Line[], width: number) => UPlot.Options} */
function optionsFor(quantity, lines, width) {
  const grid = { stroke: themeColour("--rule"), width: 1 };
  const axis = { stroke: themeColour("--faint"), font: "11px system-ui, sans-serif", grid, ticks: { show: false } };
  return {
    width,
    height,
    padding: [10, 30, 0, 0],
    series: [{ value: legendValue(clockTime) }, ...lines.map((line) => seriesOf(line, quantity))],
    axes: [
      { ...axis, size: 28, space: 75, values: timeLabels },
      { ...axis, size: 72, values: (_plot, ticks) => ticks.map(quantity.format) },
    ],
    scales: {
      // A single point has no span of its own, and uPlot would give it years.
      x: { range: (_plot, first, last) => [Math.min(first, last - 30), last] },
      y: { range: (_plot, least, most) => quantity.startsAtZero ? [0, most * 1.1 || 1] : [least - 5, most + 5] },
    },
    cursor: { y: false, drag: { x: false, y: false }, focus: { prox: 12 } },
    legend: { markers: { fill: (_plot, series) => (lines[series - 1].isDashed ? "" : lines[series - 1].colour) } },
  };
}

/**
 * uPlot follows only the mouse. The reading stays when the finger lifts, so that it can be read.
 * @type {(plot: UPlot) => void}
 */
function followFinger(plot) {
  const follow = (/** @type {PointerEvent} */ event) => {
    if (event.pointerType === "mouse") return;
    const left = event.clientX - plot.over.getBoundingClientRect().left;
    plot.setCursor({ left: Math.min(Math.max(left, 0), plot.over.clientWidth), top: 0 });
  };
  plot.over.addEventListener("pointerdown", follow);
  plot.over.addEventListener("pointermove", follow);
  // The browser cancels a touch that turns out to scroll the page.
  plot.over.addEventListener("pointercancel", () => plot.setCursor({ left: -1, top: -1 }));
}

export class LineChart {
  /** @type {UPlot | undefined} */
  #plot;
  #layout = "";
  #container;

  /** @param {HTMLElement} container */
  constructor(container) {
    this.#container = container;
    new ResizeObserver(() => this.#plot?.setSize({ width: container.clientWidth, height })).observe(container);
  }

  /**
   * @param {Quantity} quantity
   * @param {number[]} times In Unix seconds.
   * @param {Line[]} lines
   */
  draw(quantity, times, lines) {
    const columns = lines.map((line) => times.map((_, point) => line.values[point] ?? null));
    const data = /** @type {UPlot.AlignedData} */ ([times, ...columns]);
    const layout = JSON.stringify([quantity.title, lines.map((line) => line.label)]);
    if (this.#plot && layout === this.#layout) {
      this.#plot.setData(data);
      return;
    }
    const hidden = this.#plot?.series.filter((series) => !series.show).map((series) => series.label) ?? [];
    const options = optionsFor(quantity, lines, this.#container.clientWidth);
    options.series.forEach((series) => (series.show = !hidden.includes(series.label)));
    this.#plot?.destroy();
    this.#plot = new uPlot(options, data, this.#container);
    this.#layout = layout;
    followFinger(this.#plot);
  }
}
