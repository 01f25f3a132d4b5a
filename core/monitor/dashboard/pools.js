// Each group of cards, with its pools.
import { poolButton } from "./controls.js";
import { dotted, duration, whole } from "./format.js";
import { lostShares } from "./totals.js";
import { h } from "./vendor/preact/preact.js";

/**
 * @import {ComponentChildren} from "preact"
 * @import {Group, Pool, Status} from "./api.js"
 */

const states = {
  mining: { text: "in use", tone: "good" },
  connecting: { text: "connecting", tone: "warning" },
  standby: { text: "standby", tone: "quiet" },
  unpaid: { text: "does not pay", tone: "error" },
  dead: { text: "down", tone: "error" },
};

/** @type {(pool: Pool, button: ComponentChildren) => ComponentChildren} */
function poolRow({ name, worker, state, problem, retry_in_seconds: wait, shares }, button) {
  const { text, tone } = states[state];
  const latency = shares.mean_latency_seconds;
  const hasShares = latency !== null || shares.unanswered > 0 || shares.stale > 0;
  return h("li", null,
    h("div", null, name, " ", h("span", { class: `state ${tone}` }, text),
      problem && h("small", { class: "error" }, dotted(problem, wait !== null && `next try in ${duration(wait)}`)),
      h("small", null, dotted(worker && `worker ${worker}`,
        hasShares && `${shares.accepted.toLocaleString()} accepted`, hasShares && lostShares(shares),
        latency !== null && `answers in ${whole(latency * 1000, "ms")}`)),
      Object.entries(shares.reject_reasons).map(([why, count]) =>
        h("small", { class: "warning" }, `${count} × ${why}`))),
    button);
}

/** @type {(group: Group) => string} */
const workText = ({ epoch, difficulty_text, network_difficulty_text, shares }) => dotted(
  epoch !== null && `epoch ${epoch}`,
  difficulty_text && `difficulty ${difficulty_text}`,
  shares.best_difficulty_text && `best share ${shares.best_difficulty_text}`,
  network_difficulty_text && `a block needs ${network_difficulty_text}`);

/** @type {(status: Status) => ComponentChildren} */
export const poolList = (status) => status.groups.map((group, groupIndex) => {
  const cards = status.devices.filter((card) => card.group === groupIndex).map((card) => card.label);
  return h("article", { key: group.name },
    h("h3", null, group.name),
    status.groups.length > 1 && h("small", null, cards.join(", ")),
    h("small", null, workText(group)),
    h("ul", null, group.pools.map((pool, poolIndex) =>
      poolRow(pool, !pool.live && group.pools.length > 1 && poolButton(status, groupIndex, poolIndex)))));
});
