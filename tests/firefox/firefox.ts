// Playwright drives only its own build of Firefox, so an installed one is spoken to in WebDriver BiDi.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { WebSocket } from "ws";
import { tempFolder } from "../support/folders.ts";

/** WebDriver's codes for the keys that are not characters. */
const KEYS = { F4: "\uE034", Tab: "\uE004", ControlOrMeta: process.platform === "darwin" ? "\uE03D" : "\uE009" };

function findFirefox() {
  const { ROCKETTHINK_FIREFOX, PATH = "", PROGRAMFILES = "" } = process.env;
  const usual = [
    ...["firefox-esr", "firefox"].flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name))),
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    join(PROGRAMFILES, "Mozilla Firefox/firefox.exe"),
  ];
  const found = (ROCKETTHINK_FIREFOX ? [ROCKETTHINK_FIREFOX] : usual).find((path) => existsSync(path));
  if (!found) throw new Error("There is no Firefox. Install it, or give its path in ROCKETTHINK_FIREFOX.");
  return found;
}

function addressOf(child) {
  let said = "";
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("exit", () => reject(new Error(`Firefox did not start:\n${said}`)));
    child.stderr.on("data", (text) => {
      said += text;
      const [, address] = /BiDi listening on (ws:\S+)\s/.exec(said) ?? [];
      if (address) resolve(address);
    });
  });
}

/** Has the part of Playwright's interface that `startTrialWorker` and `GamePage` need. */
export async function launchFirefox() {
  const profile = tempFolder();
  const args = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"];
  // Firefox writes to the home folder whatever the profile, and as root it refuses another user's home folder.
  const child = spawn(findFirefox(), args, {
    env: { ...process.env, HOME: profile },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const socket = new WebSocket(`${await addressOf(child)}/session`);
  await once(socket, "open");
  const waiting = new Map();
  socket.on("message", (data) => {
    const reply = JSON.parse(data);
    waiting.get(reply.id)?.(reply);
  });
  async function send(method, params) {
    const id = waiting.size;
    const reply = await new Promise((resolve) => {
      waiting.set(id, resolve);
      socket.send(JSON.stringify({ id, method, params }));
    });
    if (reply.type === "error") throw new Error(`${method}: ${reply.message}`);
    return reply.result;
  }
  await send("session.new", { capabilities: {} });

  return {
    async newPage() {
      const { context } = await send("browsingContext.create", { type: "tab" });
      const perform = (actions) =>
        send("input.performActions", { context, actions: [{ type: "key", id: "keyboard", actions }] });
      const strokeOf = (keys) => [
        ...keys.map((value) => ({ type: "keyDown", value })),
        ...keys.toReversed().map((value) => ({ type: "keyUp", value })),
      ];
      return {
        keyboard: {
          press: (chord) => perform(strokeOf(chord.split("+").map((key) => KEYS[key] ?? key))),
          insertText: (text) => perform([...text].flatMap((character) => strokeOf([character]))),
        },
        goto: (url) => send("browsingContext.navigate", { context, url, wait: "complete" }),
        async evaluate(code, argument) {
          const call = typeof code === "string" ? code : `(${code})(${JSON.stringify(argument)})`;
          const expression = `(async () => JSON.stringify({ value: await (${call}) }))()`;
          const answer = await send("script.evaluate", { expression, target: { context }, awaitPromise: true });
          if (answer.type === "exception") throw new Error(answer.exceptionDetails.text);
          return JSON.parse(answer.result.value).value;
        },
      };
    },
    async close() {
      socket.terminate();
      child.kill();
      await once(child, "exit");
    },
  };
}
