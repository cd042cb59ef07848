// Headless Chromium, or with BROWSER=firefox Firefox, for as long as the tests last.
import { execSync } from "node:child_process";
import { createRequire } from "node:module";
import { after } from "node:test";

const { chromium, firefox } = createRequire(new URL("../../.ci/", import.meta.url))("playwright-core");
const found = (name) => execSync(`command -v ${name}`).toString().trim();

const isFirefox = process.env.BROWSER === "firefox";

// The page is a file, and the browser's own services have no business on the network either.
export const browser = await (isFirefox
  ? firefox.launch({
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX || found("firefox-esr"),
      env: { ...process.env, MOZ_DISABLE_NONLOCAL_CONNECTIONS: "1", MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
      firefoxUserPrefs: {
        "network.dns.disabled": true,
        "network.trr.mode": 5,
        "network.proxy.type": 0,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
      },
    })
  : chromium.launch({
      executablePath: process.env.CHROMIUM || found("chromium"),
      args: ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--disable-quic", "--disable-gpu"],
    }));
after(() => browser.close());

/** In Firefox, `fill` adds to what a box for a number holds. */
export async function retype(box, text) {
  for (const key of ["Control+a", "Backspace", ...text]) await box.press(key);
}
