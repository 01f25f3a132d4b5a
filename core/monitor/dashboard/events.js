// The list of recent events.
import { clockTime } from "./format.js";
import { h } from "./vendor/preact/preact.js";

/**
 * @import {ComponentChildren} from "preact"
 * @import {RigEvent} from "./api.js"
 */

/** @type {(events: RigEvent[], warningsOnly: boolean) => ComponentChildren} */
export function eventList(events, warningsOnly) {
  const shown = events.filter(({ level }) => !warningsOnly || level === "warning" || level === "error");
  if (shown.length === 0) return h("li", { class: "quiet" }, "None so far.");
  return shown.map(({ id, time, level, text }) =>
    h("li", { key: id, class: level }, h("time", null, clockTime(time)), " ", text));
}
