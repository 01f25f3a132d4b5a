// Twelve cards. The first pool is down, gpu10 falls off the bus, and gpu3 has a pool of its own, which rejects all.
import assert from "node:assert/strict";
import { editRigFile, enterToken, press, runSteps, screenshot, shows, token } from "./browser.js";

/** @import {Status} from "../../core/monitor/dashboard/api.js" */

await runSteps({
  async "Trouble comes first on a phone, with its cause and what happens next"({ wide, narrow }) {
    await shows(narrow, "#card-gpu11", "mining");
    editRigFile("gpu11", () => "91 80");
    await shows(narrow, "#troubles li", /gpu11: too hot.*91.*resumes.*70/);
    await shows(narrow, "#troubles li", /gpu10: quarantined.*fell off the bus.*again in \d+/);
    const troubles = await narrow.locator("#troubles").boundingBox();
    assert.ok(troubles && troubles.y + troubles.height < 740, "the troubles do not fit the first screen");
    const [hot, healthy] = await Promise.all(["#card-gpu11", "#card-gpu0"].map((card) =>
      narrow.locator(card).boundingBox()));
    assert.ok(hot && healthy && hot.y < healthy.y);
    assert.match(await narrow.title(), /^⚠ .*\(\+\d\) · /);
    assert.equal(await narrow.getAttribute("#icon", "href"), "trouble.svg");
    await shows(narrow, "#card-gpu11", /too hotethash-10 H\/s/);
    await screenshot(narrow, "failing-phone");
    await screenshot(wide, "failing-desktop");
  },

  async "A dead pool says so, and two groups on one algorithm are told apart"({ wide }) {
    await shows(wide, "#troubles li", /ethash-1: on a backup pool.*refused/);
    await shows(wide, "#pools article:first-child li:first-child", /down.*refused/);
    await shows(wide, "#pools article", /^ethash-2gpu3/);
    await shows(wide, "#card-gpu3 .state", "ethash-2");
    await shows(wide, "#totals", /Hashrate, ethash-1.*Hashrate, ethash-2/);
    await shows(wide, "#troubles li", /ethash-2: the pool does not pay.*stratum.*no backup/);
  },

  async "A pool's markup stays text"({ wide }) {
    await shows(wide, "#pools", "× <img src=y onerror=alert(1)>");
    await shows(wide, "#pools", "worker <script>alert(2)</script>");
    await wide.check("#warnings-only");
    await shows(wide, "#events", "<img src=y onerror=alert(1)>");
    await shows(wide, "#events", "fell off the bus");
    assert.equal(await wide.locator("main img, main script, #events .info").count(), 0);
  },

  async "The owner retries a card, and hears why a dead pool cannot be used"({ wide }) {
    await press(wide, "Unlock");
    await enterToken(wide, token);
    await press(wide, "Retry gpu10");
    await shows(wide, "#answer", "Retrying gpu10.");
    await wide.locator("#pools li").first().getByRole("button").click();
    await shows(wide, "#answer .error", "the pool does not work");
    await press(wide, "Close");
  },

  async "A card that has cooled leaves the troubles"({ wide }) {
    editRigFile("gpu11", () => "60 80");
    await shows(wide, "#card-gpu11", "mining");
    assert.doesNotMatch(await wide.innerText("#troubles"), /gpu11/);
  },

  // Imaginary cards find no block and have short figures, so this step changes the rig's answer on its way.
  async "A block shows, and the figures of real cards fit, also in the dark"({ wide, narrow }) {
    for (const [name, page] of Object.entries({ desktop: wide, phone: narrow })) {
      await page.route("**/api/v1/status", async (route) => {
        const status = /** @type {Status} */ (await (await route.fetch()).json());
        for (const card of status.devices) {
          Object.assign(card, { name: "NVIDIA GeForce RTX 4070 Ti SUPER", hashrate: 123.45e6 });
          Object.assign(card.sensors, { memory_celsius: 102, junction_celsius: 88, fan_percent: 100 });
        }
        [status, status.groups[0], status.devices[0]].forEach(({ shares }) => (shares.blocks = 1));
        await route.fulfill({ json: status });
      });
      await page.emulateMedia({ colorScheme: "dark" });
      await shows(page, "#totals", "Found1 blockethash-1");
      await shows(page, "#card-gpu0", /123.5 MH\/s.*1 block found/);
      await screenshot(page, `dark-${name}`);
      await page.unrouteAll({ behavior: "wait" });
    }
  },
});
