// Drives WebKitGTK, the Linux port of Safari's engine, through WebDriver. It has no headless mode, so it runs in Xvfb.
// The driver holds one character key at a time: if a second is pressed, the first key's release never arrives.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { vi } from "vitest";
import { tempFolder } from "../support/folders.ts";
import { webDriverPage } from "./webdriver-page.ts";

/** The height of the test browser's toolbar, with some to spare. */
const TOOLBAR_PX = 60;
const SETTINGS = {
  // On a desktop, GTK would otherwise open its window under Wayland.
  GDK_BACKEND: "x11",
  // Painting through an emulated GPU takes several times as long.
  WEBKIT_SKIA_ENABLE_CPU_RENDERING: "1",
};

async function start(program, args, options) {
  const child = spawn(program, args, options);
  await once(child, "spawn").catch((cause) => {
    throw new Error(`${program} did not start. The WebKit tests need webkit2gtk-driver and xvfb.`, { cause });
  });
  const exited = once(child, "exit");
  return { child, stop: () => child.kill() && exited };
}

/** The driver cannot choose a port and report it. */
async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function launchWebKit({ width, height }) {
  const screen = `${width}x${height + TOOLBAR_PX}x24`;
  const xvfb = await start("Xvfb", ["-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  let driver;
  let url;
  const stop = async () => {
    await driver?.stop();
    await xvfb.stop();
  };
  async function send(method, path, body) {
    const { value } = await (await fetch(url + path, { method, body: JSON.stringify(body) })).json();
    if (value?.error) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }
  try {
    const [display] = await once(xvfb.child.stdout, "data", { signal: AbortSignal.timeout(60_000) });
    const port = await freePort();
    url = `http://127.0.0.1:${port}`;
    const env = { ...process.env, ...SETTINGS, DISPLAY: `:${Number(display)}`, HOME: tempFolder() };
    driver = await start("WebKitWebDriver", ["--host=127.0.0.1", `--port=${port}`], { env, stdio: "ignore" });
    await vi.waitFor(() => send("GET", "/status"), { timeout: 60_000 });
    const capabilities = { alwaysMatch: { timeouts: { script: null } } };
    url += `/session/${(await send("POST", "/session", { capabilities })).sessionId}`;
  } catch (error) {
    await stop();
    throw error;
  }

  // A session has one current window, so the commands of its pages take turns.
  const first = await send("GET", "/window");
  let current = first;
  let turn = Promise.resolve();
  function sendTo(handle, ...command) {
    const answer = turn.then(async () => {
      if (handle !== current) await send("POST", "/window", { handle });
      current = handle;
      return send(...command);
    });
    turn = answer.catch(() => {});
    return answer;
  }

  return {
    async newPage() {
      const { handle } = await sendTo(first, "POST", "/window/new", { type: "window" });
      await sendTo(handle, "POST", "/window/rect", { x: 0, y: 0, width, height: height + TOOLBAR_PX });
      return webDriverPage({
        goto: (address) => sendTo(handle, "POST", "/url", { url: address }),
        perform: (actions) => sendTo(handle, "POST", "/actions", { actions }),
        run: (expression) => sendTo(handle, "POST", "/execute/sync", { script: `return ${expression}`, args: [] }),
        close: () => sendTo(handle, "DELETE", "/window"),
      });
    },
    close: () => send("DELETE", "").finally(stop),
  };
}
