// Opens the dashboard of the rig that dashboard_test.cpp has started, in the system's Chromium.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { chromium } from "playwright-core";

/** @import {BrowserContextOptions, Page} from "playwright-core" */

/** @type {(name: string) => string} */
const setting = (name) => process.env[name] ?? assert.fail(`${name} is not set: run this through dashboard_tests`);

export const port = setting("RIG_PORT");
const address = `http://127.0.0.1:${port}/`;
export const token = setting("RIG_TOKEN");

/** @type {BrowserContextOptions} */
const desktop = { viewport: { width: 1280, height: 900 } };
/** @type {BrowserContextOptions} */
const phone = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

/** @type {(signal: "SIGSTOP" | "SIGCONT") => void} */
export const signalRig = (signal) => void process.kill(Number(setting("RIG_PID")), signal);

/** @type {(name: string, change: (text: string) => string) => void} */
export function editRigFile(name, change) {
  const path = `${setting("RIG_FOLDER")}/${name}`;
  writeFileSync(path, change(readFileSync(path, "utf8")));
}

/** @type {(page: Page, selector: string, text: string | RegExp) => Promise<void>} */
export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

/** @type {(page: Page, name: string) => Promise<void>} */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();

/** @type {(page: Page, text: string) => Promise<void>} */
export async function enterToken(page, text) {
  await page.fill("#token", text);
  await page.keyboard.press("Enter");
}

/** @type {(page: Page, count: number) => Promise<void>} */
export async function waitForRefreshes(page, count) {
  for (let seen = 0; seen <= count; ++seen) await page.waitForResponse("**/api/v1/status");
}

/** @type {(page: Page, name: string, fullPage?: boolean) => Promise<void>} */
export async function screenshot(page, name, fullPage = true) {
  await page.screenshot({ path: `${setting("SCREENSHOTS")}/${name}.png`, fullPage });
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(width, page.viewportSize()?.width, "the page scrolls sideways");
}

/** @type {(page: Page, faults: string[]) => void} */
function collectFaults(page, faults) {
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  page.on("dialog", (dialog) => faults.push(`a script ran: ${dialog.message()}`));
  page.on("request", (request) => request.url().startsWith(address) || faults.push(`it loads ${request.url()}`));
  page.on("console", (message) => {
    // The tests have commands refused on purpose. A breach of the content security policy is reported here too.
    if (message.type() === "error" && !message.location().url.includes("/api/v1/")) faults.push(message.text());
  });
}

/**
 * Runs the steps in order, on one page of each size. Each builds on the one before, so the first failure ends them.
 * @type {(steps: Record<string, (pages: {wide: Page, narrow: Page}) => Promise<void>>) => Promise<void>}
 */
export async function runSteps(steps) {
  const browser = await chromium.launch({
    executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim(),
    args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu",
      "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  /** @type {string[]} */
  const faults = [];
  const [wide, narrow] = await Promise.all([desktop, phone].map(async (device) => {
    const page = await (await browser.newContext({ ...device, locale: "en-GB" })).newPage();
    page.setDefaultTimeout(90000);
    collectFaults(page, faults);
    await page.goto(address);
    return page;
  }));
  try {
    for (const [name, step] of Object.entries(steps)) {
      console.log(name);
      await step({ wide, narrow });
      assert.deepEqual(faults, []);
    }
  } catch (failure) {
    console.log(faults, await wide.innerText("body"));
    throw failure;
  } finally {
    await browser.close();
  }
}
