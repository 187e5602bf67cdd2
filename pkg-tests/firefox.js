// Stock Firefox, which Playwright drives by WebDriver BiDi.
//
// From 1.65 on, Playwright needs the command `emulation.setMediaFeaturesOverride`, which Firefox ESR 153 lacks.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { firefox } from "playwright-core";

/** Playwright turns off updates and telemetry. Without names and proxies, what is left can reach no other host. */
const OFFLINE = {
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "app.normandy.enabled": false,
  "dom.push.connection.enabled": false,
  "toolkit.telemetry.unified": false,
};

/** Where files are saved. Playwright hears nothing of a download that a page makes itself. */
export const downloads = mkdtempSync(join(tmpdir(), "ravel-downloads-"));
process.on("exit", () => rmSync(downloads, { recursive: true, force: true }));

/** `preferences` are those of about:config. */
export const launchFirefox = (preferences) =>
  firefox.launch({
    channel: "moz-firefox",
    executablePath: process.env.FIREFOX ?? assert.fail("set FIREFOX to the browser's path, or run ./dev pkg-tests"),
    downloadsPath: downloads,
    firefoxUserPrefs: { ...OFFLINE, ...preferences },
  });
