// Vitest's global set-up: finds a browser for the tests, or fetches one, or says that there is none.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { chromium } from "playwright-core";

const ON_PATH = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"];
const MAC_APPS = ["Google Chrome", "Chromium", "Microsoft Edge"];
const WINDOWS_PROGRAMS = ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"];

function installed() {
  const { PATH = "", PROGRAMFILES, LOCALAPPDATA } = process.env;
  const programFolders = [PROGRAMFILES, process.env["PROGRAMFILES(X86)"], LOCALAPPDATA].filter(Boolean);
  return [
    ...ON_PATH.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name))),
    ...MAC_APPS.map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
    ...programFolders.flatMap((folder) => WINDOWS_PROGRAMS.map((program) => join(folder, program))),
    chromium.executablePath(),
  ].find((path) => existsSync(path));
}

export function findBrowser() {
  const named = process.env.ROCKETTHINK_BROWSER;
  if (named && !existsSync(named)) throw new Error(`ROCKETTHINK_BROWSER names ${named}, which does not exist.`);
  const found = named || installed();
  if (found) return found;
  console.log("No Chrome, Chromium or Edge was found. Trying to fetch Chromium…");
  const playwright = dirname(createRequire(import.meta.url).resolve("playwright-core/package.json"));
  spawnSync(process.execPath, [join(playwright, "cli.js"), "install", "chromium", "--no-shell"], {
    stdio: "inherit",
    timeout: 180_000,
  });
  return installed();
}

export default function setup(project) {
  const browser = findBrowser();
  project.provide("browser", browser ?? "");
  if (browser) return undefined;
  const advice = "Install Chrome, Chromium or Edge, or name one in ROCKETTHINK_BROWSER.";
  if (process.env.CI === "true") throw new Error(`There is no browser for the browser tests. ${advice}`);
  return () => console.warn(`\nThe browser tests were SKIPPED: there is no browser. ${advice}\n`);
}
