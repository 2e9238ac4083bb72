// Chromium, Firefox and WebKit behind one small interface. Only Puppeteer drives Debian's Firefox,
// and only WebDriver its WebKit.

import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { Builder } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { CHROMIUM, which } from "./harness.js";

const NARROWEST_WINDOW = 450;

async function withPuppeteer(t, options, viewport) {
  const browser = await puppeteer.launch({ ...options, defaultViewport: viewport });
  const [page, faults] = [await browser.newPage(), []];
  t.after(() => browser.close());
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => /^(blob:|data:|file:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()));
  return {
    faults,
    goto: (url) => page.goto(url),
    reload: () => page.reload(),
    run: (script, ...values) => page.evaluate(script, ...values),
    click: (selector) => page.click(selector),
    moveTo: (x, y) => page.mouse.move(x, y, { steps: 2 }),
    press: () => page.mouse.down(),
    release: () => page.mouse.up(),
    screenshot: (path) => page.screenshot({ path }),
  };
}

/** WebKitGTK needs a display, and its sandbox cannot start in a container. Its window is 1024 by 768. */
async function webKit(t, { width, height }) {
  const port = await findFreePort("127.0.0.1");
  const env = { ...process.env, WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS: "1", WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  const server = spawn("xvfb-run", ["-a", "-s", "-screen 0 1280x1024x24", which("WebKitWebDriver"), `--port=${port}`], { env, detached: true, stdio: "ignore" });
  let driver;
  t.after(async () => {
    await driver?.quit();
    process.kill(-server.pid);
  });
  await waitForServer(`http://127.0.0.1:${port}`, 30_000);
  driver = await new Builder().usingServer(`http://127.0.0.1:${port}`).withCapabilities({ browserName: "MiniBrowser" }).build();
  // Its window cannot be as narrow as a phone, so such a page is shown in a frame.
  async function goto(url) {
    await driver.get(width < NARROWEST_WINDOW ? "about:blank" : url);
    if (width >= NARROWEST_WINDOW) return;
    await driver.executeAsyncScript((src, width, height, onload) => {
      const frame = Object.assign(document.createElement("iframe"), { src, width, height, onload: () => onload() });
      frame.style.cssText = "position: fixed; inset: 0; border: 0";
      document.body.append(frame);
    }, url, width, height);
    await driver.switchTo().frame(0);
  }
  return {
    faults: [],
    goto,
    async reload() {
      await driver.executeScript(() => {
        document.querySelector("#status").dataset.state = "loading";
        setTimeout(() => location.reload());
      });
      await sleep(1000);
    },
    run: (script, ...values) => driver.executeScript(script, ...values),
    click: (css) => driver.findElement({ css }).click(),
    moveTo: (x, y) => driver.actions().move({ x: Math.round(x), y: Math.round(y), duration: 0 }).perform(),
    press: () => driver.actions().press().perform(),
    release: () => driver.actions().release().perform(),
    async screenshot(path) {
      // It waits for the next time that anything is painted.
      await driver.executeScript(() => void document.body.animate({ outlineWidth: ["0", "1px"], outlineStyle: ["solid", "solid"] }, 1500));
      writeFileSync(path, await driver.takeScreenshot(), "base64");
    },
  };
}

const FIREFOX = { browser: "firefox", executablePath: process.env.FIREFOX ?? which("firefox-esr"), extraPrefsFirefox: { "network.dns.disabled": true } };

export const BROWSERS = {
  Chromium: (t, viewport) => withPuppeteer(t, CHROMIUM, viewport),
  Firefox: (t, viewport) => withPuppeteer(t, FIREFOX, viewport),
  WebKit: webKit,
};
