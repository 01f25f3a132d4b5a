// Reads the rig every few seconds, and has each part of the page drawn.
import { readHistory, readStatus } from "./api.js";
import { cardTable } from "./cards.js";
import { drawCharts } from "./charts.js";
import { controlEvents, rigControls } from "./controls.js";
import { eventList } from "./events.js";
import { dotted, duration, hashrate } from "./format.js";
import { find, show, showUnlessSelected } from "./page.js";
import { poolList } from "./pools.js";
import { totals } from "./totals.js";
import { troubleList, troublesOf } from "./troubles.js";
import { h } from "./vendor/preact/preact.js";

/** @import {RigHistory, Status} from "./api.js" */

const refreshMs = 3000;
/** The history is the larger answer, and on a rig that has run for long it gains a point only every few minutes. */
const longestHistoryAgeSeconds = 30;

/** @type {HTMLInputElement} */
const warningsOnly = find("#warnings-only");

/** @type {{status: Status, readAt: number} | undefined} */
let latest;
/** @type {{history: RigHistory, readAt: number} | undefined} */
let charted;
let isOffline = false;
let isReading = false;
let isDueAgain = false;
let refreshTimer = 0;

/** @type {(time: number) => number} */
const secondsSince = (time) => Math.max(Date.now() - time, 0) / 1000;

/** @type {(text: string, isTrouble: boolean) => void} */
function setTab(text, isTrouble) {
  document.title = dotted(isTrouble ? `⚠ ${text}` : text, latest?.status.host ?? "Adit");
  const icon = isTrouble ? "trouble.svg" : "icon.svg";
  if (find("#icon").getAttribute("href") !== icon) find("#icon").setAttribute("href", icon);
}

function drawOfflineNotice() {
  if (!isOffline) return show("#offline", null);
  // A screen reader would announce the age every second.
  const age = latest && h("span", { "aria-hidden": true },
    `These figures are ${duration(secondsSince(latest.readAt))} old. `);
  show("#offline", ["The rig does not answer. ", age, "Still trying."]);
  setTab("No answer", true);
}

/** @type {(status: Status) => void} */
function drawStatus(status) {
  const troubles = troublesOf(status);
  const rates = dotted(...status.groups.map((group) => hashrate(group.hashrate)));
  const others = troubles.length > 1 ? ` (+${troubles.length - 1})` : "";
  setTab(troubles.length > 0 ? troubles[0].headline + others : rates, troubles.length > 0);
  find("main").hidden = false;
  show("#rig", [
    h("h1", null, status.host),
    h("small", null, dotted(`Adit ${status.version}`, `up ${duration(status.uptime_seconds)}`)),
  ]);
  show("#rig-controls", rigControls(status));
  showUnlessSelected("#troubles", troubleList(status, troubles));
  showUnlessSelected("#totals", totals(status));
  showUnlessSelected("#cards", cardTable(status));
  showUnlessSelected("#pools", poolList(status));
  showUnlessSelected("#events", eventList(status.events, warningsOnly.checked));
}

function draw() {
  if (latest) drawStatus(latest.status);
  if (latest && charted) drawCharts(latest.status, charted.history);
  drawOfflineNotice();
}

function isHistoryDue() {
  if (!charted) return true;
  const { history, readAt } = charted;
  return !document.hidden && secondsSince(readAt) >= Math.min(history.step_seconds - 1, longestHistoryAgeSeconds);
}

/** One reading runs at a time, so that an old answer cannot overtake a new one. */
async function refresh() {
  isDueAgain = isReading;
  if (isReading) return;
  isReading = true;
  clearTimeout(refreshTimer);
  try {
    latest = { status: await readStatus(), readAt: Date.now() };
    if (isHistoryDue()) charted = { history: await readHistory(), readAt: Date.now() };
    isOffline = false;
  } catch {
    isOffline = true;
  }
  isReading = false;
  refreshTimer = setTimeout(refresh, isDueAgain ? 0 : refreshMs);
  draw();
}

controlEvents.addEventListener("change", () => {
  draw();
  refresh();
});
warningsOnly.addEventListener("change", draw);
// A phone stops the timers of a page that is out of sight.
document.addEventListener("visibilitychange", refresh);
setInterval(drawOfflineNotice, 1000);
refresh();
