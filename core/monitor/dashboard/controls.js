// The buttons that command the rig, and the notice that tells what came of a command.
import { sendCommand } from "./api.js";
import { show } from "./page.js";
import { forgetToken, hasToken, obtainToken } from "./token.js";
import { h } from "./vendor/preact/preact.js";

/**
 * @import {ComponentChildren} from "preact"
 * @import {Card, Status} from "./api.js"
 * @typedef {{label: string, purpose: string, paths: string[], done: string}} Command
 */

/** Fires "change" when the buttons or the rig may have changed. */
export const controlEvents = new EventTarget();
const announceChange = () => controlEvents.dispatchEvent(new Event("change"));

const noticeMs = 4000;
let noticeTimer = 0;

/** The purposes of the commands that await an answer. */
const pending = new Set();

/**
 * Only good news goes away by itself.
 * @type {(tone: "good" | "warning" | "error", text: string) => void}
 */
function tell(tone, text) {
  const close = () => show("#answer", null);
  clearTimeout(noticeTimer);
  show("#answer", h("p", { class: tone }, text, tone !== "good" && h("button", { onClick: close }, "Close")));
  if (tone === "good") noticeTimer = setTimeout(close, noticeMs);
}

/** @type {(command: Command) => Promise<void>} */
async function carryOut(command) {
  const token = await obtainToken();
  if (token === null) return;
  pending.add(command.purpose);
  announceChange();
  const answers = await Promise.all(command.paths.map((path) => sendCommand(path, token)));
  const failure = answers.find((answer) => !answer.isDone);
  pending.delete(command.purpose);
  if (failure?.isTokenWrong) {
    forgetToken();
    tell("error", "The rig's token has changed. Try again, and enter the new one.");
  } else if (failure) {
    tell("error", `${command.purpose}: ${failure.text}`);
  } else {
    tell("good", command.done);
  }
  announceChange();
}

/** @type {(status: Status, command: Command) => ComponentChildren} */
const button = (status, command) => status.takes_commands && h("button", {
  "aria-label": command.purpose,
  disabled: pending.has(command.purpose),
  onClick: () => carryOut(command),
}, command.label);

/** @type {(status: Status, cards: Card[], label: string, done: string) => ComponentChildren} */
function cardsButton(status, cards, label, done) {
  const names = cards.map((card) => card.label).join(", ");
  const paths = cards.map((card) => `devices/${encodeURIComponent(card.label)}/${label.toLowerCase()}`);
  return button(status, { label, purpose: `${label} ${names}`, paths, done: `${done} ${names}.` });
}

/** @type {(card: Card) => boolean} */
export const canRetry = (card) => ["quarantined", "missing", "out_of_memory"].includes(card.state);

/** @type {(status: Status, cards: Card[]) => ComponentChildren} */
export const retryButton = (status, cards) => cardsButton(status, cards, "Retry", "Retrying");

/** @type {(status: Status, card: Card) => ComponentChildren} */
export function cardButton(status, card) {
  if (card.paused_alone) return cardsButton(status, [card], "Resume", "Resumed");
  if (status.paused === "request") return null;
  return canRetry(card) ? retryButton(status, [card]) : cardsButton(status, [card], "Pause", "Paused");
}

/** @type {(status: Status, group: number, pool: number) => ComponentChildren} */
export function poolButton(status, group, pool) {
  const { name } = status.groups[group].pools[pool];
  const paths = [`groups/${group}/pools/${pool}/prefer`];
  return button(status, { label: "Use", purpose: `Use ${name}`, paths, done: `Mining at ${name}.` });
}

/** @type {(status: Status) => ComponentChildren} */
export function rigControls(status) {
  if (!status.takes_commands) {
    const explain = () => tell("warning", "To control the rig from here, set api.token in its rig file and reload it.");
    return h("button", { onClick: explain }, "Read-only");
  }
  const toggleLock = async () => {
    if (hasToken()) forgetToken();
    else await obtainToken();
    announceChange();
  };
  const reload = { label: "Reload rig file", paths: ["reload"], done: "Reloaded. The events say what changed." };
  const pause = status.paused === "request"
    ? { label: "Resume rig", paths: ["resume"], done: "Resumed the rig." }
    : { label: "Pause rig", paths: ["pause"], done: "Paused the rig." };
  return [
    ...[pause, reload].map((command) => button(status, { ...command, purpose: command.label })),
    h("button", { onClick: toggleLock }, hasToken() ? "Lock" : "Unlock"),
  ];
}
