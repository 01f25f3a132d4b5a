// The rig's HTTP API, and the part of its answers that the page uses. docs/api.md describes the fields.

/**
 * @typedef {number | null} Reading
 * @typedef {{accepted: number, stale: number, rejected: number, unanswered: number, blocks: number,
 *   best_difficulty_text: ?string, reject_reasons: Record<string, number>, mean_latency_seconds: Reading}} Shares
 * @typedef {{hashrate: number, margin: number, seconds: number}} EffectiveRate
 * @typedef {{core_celsius: Reading, memory_celsius: Reading, junction_celsius: Reading, fan_percent: Reading,
 *   power_watts: Reading, core_megahertz: Reading, memory_megahertz: Reading}} Sensors
 * @typedef {{cause: string, next: string, retry_in_seconds: Reading, stops_mining: boolean}} CardTrouble
 * @typedef {{label: string, name: string, pci: string, backend: string, group: number, state: string,
 *   trouble: ?CardTrouble, paused_alone: boolean, off_schedule: boolean, throttle_percent: number,
 *   build_fraction: Reading, hashrate: Reading, verified_hashrate: Reading, hashes_per_joule: Reading,
 *   shares: Shares, wrong_results: number, restarts: number, last_fault: string, sensors: Sensors}} Card
 * @typedef {{name: string, worker: string, live: boolean, preferred: boolean, shares: Shares,
 *   state: "mining" | "connecting" | "standby" | "unpaid" | "dead", problem: ?string, retry_in_seconds: Reading}} Pool
 * @typedef {{name: string, hashrate: Reading, effective: ?EffectiveRate, hashes_per_joule: Reading, epoch: Reading,
 *   difficulty_text: ?string, network_difficulty_text: ?string, shares: Shares, problem: ?string, doubt: ?string,
 *   pools: Pool[]}} Group
 * @typedef {{id: number, time: number, level: string, text: string}} RigEvent
 * @typedef {{version: string, host: string, uptime_seconds: number, power_watts: Reading, shares: Shares,
 *   paused: null | "request" | "schedule", takes_commands: boolean, unserved: string[], devices: Card[],
 *   groups: Group[], events: RigEvent[]}} Status
 * @typedef {Record<string, Reading[]>} Series
 * @typedef {{start_time: number, step_seconds: number, uptime_seconds: number[], hashrate: Series,
 *   core_celsius: Series, memory_celsius: Series, power_watts: Series, effective_hashrate: Series}} RigHistory
 * @typedef {{isDone: boolean, isTokenWrong: boolean, text: string}} Answer
 */

const readTimeoutMs = 6000;
/** The rig itself waits up to 8 s for a chosen pool. */
const commandTimeoutMs = 15000;

/** @type {(name: string) => Promise<unknown>} */
async function read(name) {
  const response = await fetch(`api/v1/${name}`, { signal: AbortSignal.timeout(readTimeoutMs) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export const readStatus = () => /** @type {Promise<Status>} */ (read("status"));
export const readHistory = () => /** @type {Promise<RigHistory>} */ (read("history"));

/** @type {(path: string, token: string) => Promise<Answer>} */
export async function sendCommand(path, token) {
  // A token is plain ASCII. fetch() refuses some other text, which would look like a rig that does not answer.
  if (/[^!-~]/.test(token)) return { isDone: false, isTokenWrong: true, text: "the token is wrong" };
  try {
    const response = await fetch(`api/v1/${path}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${token}` },
      signal: AbortSignal.timeout(commandTimeoutMs),
    });
    return { isDone: response.ok, isTokenWrong: response.status === 401, text: (await response.text()).trim() };
  } catch {
    return { isDone: false, isTokenWrong: false, text: "the rig does not answer" };
  }
}
