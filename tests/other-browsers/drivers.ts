import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Builder } from "selenium-webdriver";
import firefox from "selenium-webdriver/firefox.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { DriverService } from "selenium-webdriver/remote/index.js";

const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

/** The page is served from a loopback address, so with no name look-ups Firefox can reach nothing else. */
const QUIET_FIREFOX = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "dom.push.connection.enabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
};

/** Starts an X server on a display that is free. */
async function startDisplay() {
  const options = ["-displayfd", "3", "-nolisten", "tcp", "-noreset", "-screen", "0", "1600x1100x24"];
  const server = spawn("Xvfb", options, { stdio: ["ignore", "ignore", "ignore", "pipe"] });
  const [number] = await once(server.stdio[3], "data");
  return { name: `:${String(number).trim()}`, stop: () => server.kill() };
}

async function startFirefox(environment) {
  const options = new firefox.Options().setBinary(onPath("firefox"));
  for (const [name, value] of Object.entries(QUIET_FIREFOX)) options.setPreference(name, value);
  // A release build ignores `services.settings.server` without this.
  const service = new firefox.ServiceBuilder(onPath("geckodriver"))
    .setEnvironment({ ...environment, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" })
    .build();
  const driver = firefox.Driver.createSession(options, service);
  await driver.getSession();
  return { driver, stop: () => driver.quit() };
}

/** WebKitGTK's MiniBrowser has no services of its own, so it asks only for what the page does. */
async function startWebKit(environment) {
  const port = await findFreePort();
  const service = new DriverService.Builder(onPath("WebKitWebDriver"))
    .setLoopback(true)
    .setPort(port)
    .addArguments(`--port=${port}`)
    .setEnvironment({ ...environment, WEBKIT_DISABLE_COMPOSITING_MODE: "1" })
    .build();
  const builder = new Builder().disableEnvironmentOverrides().usingServer(await service.start());
  const driver = await builder.withCapabilities({ browserName: "MiniBrowser" }).build();
  return { driver, stop: () => driver.quit().finally(() => service.kill()) };
}

export const BROWSERS = [
  { name: "Firefox", programs: ["firefox", "geckodriver", "Xvfb"], start: startFirefox },
  { name: "WebKit", programs: ["WebKitWebDriver", "Xvfb"], start: startWebKit },
];

/** Opens one of BROWSERS on a display of its own, cut off from the desktop's services. */
export async function openBrowser({ start }) {
  const display = await startDisplay();
  const environment = {
    ...process.env,
    DISPLAY: display.name,
    GDK_BACKEND: "x11",
    DBUS_SESSION_BUS_ADDRESS: "disabled:",
    DBUS_SYSTEM_BUS_ADDRESS: "disabled:",
    NO_AT_BRIDGE: "1",
    GSETTINGS_BACKEND: "memory",
    GIO_USE_PROXY_RESOLVER: "dummy",
  };
  try {
    const { driver, stop } = await start(environment);
    return { driver, environment, close: () => stop().finally(display.stop) };
  } catch (error) {
    display.stop();
    throw error;
  }
}
