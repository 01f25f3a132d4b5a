// Asks for the rig's token and keeps it: for this tab, or on this device if the owner says so.
import { sendCommand } from "./api.js";
import { find } from "./page.js";

/** One proxy may serve several rigs, each under a path of its own. */
const storageKey = `adit token ${location.pathname}`;

/** @type {HTMLDialogElement} */
const dialog = find("#token-dialog");
/** @type {HTMLFormElement} */
const form = find("#token-dialog form");
/** @type {HTMLInputElement} */
const field = find("#token");
/** @type {HTMLInputElement} */
const remember = find("#remember");
const error = find("#token-error");

/** @type {(use: () => ?string | void) => ?string} */
function withStorage(use) {
  try {
    return use() ?? null;
  } catch {
    return null; // A browser that blocks cookies has no storage, and the token then lasts as long as the page.
  }
}

let token = withStorage(() => sessionStorage.getItem(storageKey) ?? localStorage.getItem(storageKey));

export const hasToken = () => token !== null;

export function forgetToken() {
  token = null;
  withStorage(() => [sessionStorage, localStorage].forEach((storage) => storage.removeItem(storageKey)));
}

/**
 * Gives null if the owner cancels.
 * @type {() => Promise<?string>}
 */
export async function obtainToken() {
  if (token === null) {
    error.textContent = "";
    dialog.showModal();
    await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
    form.reset();
  }
  return token;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const typed = field.value.trim();
  const answer = await sendCommand("token", typed);
  if (!dialog.open) return;
  if (!answer.isDone) {
    error.textContent = answer.isTokenWrong ? "That is not this rig's token." : `Not checked: ${answer.text}`;
    field.select();
    return;
  }
  token = typed;
  withStorage(() => (remember.checked ? localStorage : sessionStorage).setItem(storageKey, typed));
  dialog.close();
});
find("#token-cancel").addEventListener("click", () => dialog.close());
