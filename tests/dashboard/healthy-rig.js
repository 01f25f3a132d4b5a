// Six healthy cards and two working pools.
import assert from "node:assert/strict";
import {
  editRigFile, enterToken, port, press, runSteps, screenshot, shows, signalRig, token, waitForRefreshes,
} from "./browser.js";

/** @import {Page} from "playwright-core" */

/** @type {(page: Page) => Promise<string>} */
const legendTime = (page) => page.locator("#card-chart .u-value").first().innerText();

/** @type {(page: Page, label: string) => Promise<?string>} */
const colourOf = (page, label) => page.locator(`#card-${label} .swatch`).getAttribute("style");

await runSteps({
  async "It shows the rig's figures, and no trouble"({ wide, narrow }) {
    await shows(wide, "#totals", "6 of 6");
    await shows(wide, "#totals", /effective [\d.]+ H\/s ±\d+%/);
    await shows(wide, "#totals", /Best share\d.*pool's difficulty 32/);
    await shows(wide, "#card-gpu0", /mining.*54 °C.*70 °C.*55 %.*120 W/);
    assert.match(await wide.title(), /^[\d.]+ H\/s · /);
    assert.ok(await wide.isHidden("#troubles"));
    await waitForRefreshes(wide, 10);
    await screenshot(wide, "healthy-desktop");
    await screenshot(narrow, "healthy-phone");
  },

  async "A chart gives the time and the values under the pointer"({ wide }) {
    await press(wide, "Memory °C");
    await shows(wide, "#card-chart .u-series", "gpu175 °C");
    const latest = await legendTime(wide);
    await wide.hover("#card-chart .u-over");
    await wide.locator("#card-chart .u-value").first().filter({ hasNotText: latest }).waitFor();
    await waitForRefreshes(wide, 1);
    assert.match(await legendTime(wide), /^\d\d:\d\d:\d\d$/);
    assert.ok(await legendTime(wide) < latest);
    await wide.click("#card-chart .u-series:has-text('gpu1') th");
    await press(wide, "Power");
    await shows(wide, "#card-chart .u-series", "gpu0120 W");
    await shows(wide, "#card-chart .u-series.u-off", "gpu1");
  },

  async "A chart follows a finger, and keeps the reading when it lifts"({ narrow }) {
    await narrow.locator("#card-chart").scrollIntoViewIfNeeded();
    const box = await narrow.locator("#card-chart .u-over").boundingBox() ?? assert.fail();
    const screen = await narrow.context().newCDPSession(narrow);
    const at = (/** @type {number} */ part) => [{ x: box.x + box.width * part, y: box.y + 50 }];
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0.9) });
    const touched = await legendTime(narrow);
    for (const part of [0.7, 0.5, 0.4]) {
      await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(part) });
    }
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await waitForRefreshes(narrow, 1);
    assert.ok(await legendTime(narrow) < touched);
    await screenshot(narrow, "chart-phone", false);
  },

  async "A command asks for the token, and refuses a wrong one"({ narrow }) {
    await press(narrow, "Pause gpu2");
    await enterToken(narrow, "not-the-token");
    await shows(narrow, "#token-error", "not this rig's token");
    await screenshot(narrow, "token-phone", false);
    await enterToken(narrow, token);
    await shows(narrow, "#card-gpu2", /paused0 H\/s/);
    await narrow.reload();
    await press(narrow, "Resume gpu2");
    await shows(narrow, "#card-gpu2", "mining");
    assert.equal(await narrow.evaluate(() => localStorage.length), 0);
  },

  async "Selected text outlasts refreshes that bring new events"({ wide, narrow }) {
    await wide.locator("#events li").first().click({ clickCount: 3 });
    const selected = await wide.evaluate(() => String(getSelection()));
    assert.match(selected, /^\d\d:\d\d:\d\d \w/);
    await press(narrow, "Pause rig");
    await shows(wide, "#troubles", "The rig is paused");
    await shows(wide, "#totals", "0 of 6");
    await press(narrow, "Resume rig");
    await shows(wide, "#totals", "6 of 6");
    assert.equal(await wide.evaluate(() => String(getSelection())), selected);
    await screenshot(wide, "selection-desktop");
    await wide.evaluate(() => getSelection()?.removeAllRanges());
    await shows(wide, "#events", "/api/v1/resume");
  },

  async "The owner chooses the other pool"({ narrow }) {
    await narrow.locator("#pools li").last().getByRole("button").click();
    await shows(narrow, "#answer", "Mining at");
    await shows(narrow, "#pools li:last-child", "in use");
  },

  async "A reload names a mistake, and colours stay when it disables a card"({ narrow }) {
    const colour = await colourOf(narrow, "gpu5");
    assert.notEqual(colour, await colourOf(narrow, "gpu4"));
    editRigFile("rig.yaml", (text) => `${text}- {match: {pci: '0000:11:00.0'}, enabeld: false}\n`);
    await press(narrow, "Reload rig file");
    await shows(narrow, "#answer .error", "enabeld");
    await screenshot(narrow, "refused-phone", false);
    editRigFile("rig.yaml", (text) => text.replace("enabeld", "enabled"));
    await press(narrow, "Reload rig file");
    await shows(narrow, "#totals", "5 of 5");
    assert.equal(await colourOf(narrow, "gpu5"), colour);
  },

  async "The token is kept on the device only if asked, and Lock forgets it"({ wide }) {
    await press(wide, "Unlock");
    await wide.check("#remember");
    await enterToken(wide, token);
    await shows(wide, "#rig-controls", /Lock$/);
    assert.equal(await wide.evaluate(() => localStorage.length), 1);
    await press(wide, "Lock");
    assert.equal(await wide.evaluate(() => localStorage.length + sessionStorage.length), 0);
  },

  async "While the rig is silent, a notice in sight gives the age of the figures"({ narrow }) {
    await narrow.locator("#events").scrollIntoViewIfNeeded();
    signalRig("SIGSTOP");
    try {
      await shows(narrow, "#offline", /These figures are \d+ s old/);
      const box = await narrow.locator("#offline").boundingBox();
      assert.ok(box && box.y >= 0 && box.y < 20);
      assert.match(await narrow.title(), /^⚠ No answer/);
      await screenshot(narrow, "silent-phone", false);
    } finally {
      signalRig("SIGCONT");
    }
    await narrow.locator("#offline").waitFor({ state: "hidden" });
  },

  async "A changed token is asked for again, and without one the page only reads"({ narrow }) {
    // A change to `api` restarts the server, which would take another free port.
    editRigFile("rig.yaml", (text) => text.replace(/^api:.*$/m, `api: {bind: ${port}, token: ${token}-2}`));
    await press(narrow, "Reload rig file");
    await shows(narrow, "#answer", "Reloaded");
    await waitForRefreshes(narrow, 1);
    await press(narrow, "Pause rig");
    await shows(narrow, "#answer", "token has changed");
    editRigFile("rig.yaml", (text) => text.replace(/^api:.*$/m, `api: {bind: ${port}}`));
    await press(narrow, "Reload rig file");
    await enterToken(narrow, `${token}-2`);
    await press(narrow, "Read-only");
    await shows(narrow, "#answer", "set api.token");
    assert.equal(await narrow.locator("#cards button, #pools button").count(), 0);
  },
});
