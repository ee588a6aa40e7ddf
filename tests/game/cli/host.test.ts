import { once } from "node:events";
import { request } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { guestAddresses, ownAddress } from "../../../game/cli/serving/addresses.ts";
import { cli, startHost } from "../../support/cli.ts";
import { guidance } from "../../support/fly.ts";
import { tempFolder } from "../../support/folders.ts";
import { createGuest, inRealTime } from "../../support/hosting.ts";

const tokenOf = (url) => new URL(url).hash.slice(1);

async function host(args, files) {
  const server = await startHost(tempFolder(files), args);
  onTestFinished(() => server.stop());
  return server;
}

test("it serves the game under any name, and nothing of the host's", async () => {
  const { port, guestUrl, hostUrl } = await host([], { "mods/secret.ts": guidance(""), "mods/a.zip": "zip" });
  const ask = async (method, path) => {
    const headers = { host: `den.local:${port}`, origin: `http://den.local:${port}` };
    const [response] = await once(request({ host: "127.0.0.1", port, path, method, headers }).end(), "response");
    return { status: response.statusCode, body: String(Buffer.concat(await response.toArray())) };
  };
  const tokens = [guestUrl, hostUrl].map(tokenOf);
  expect([new Set(tokens).size, ...tokens.map(({ length }) => length)]).toEqual([2, 32, 32]);
  const page = await ask("GET", "/");
  expect([page.status, tokens.filter((token) => page.body.includes(token))]).toEqual([200, []]);
  expect((await fetch(guestUrl)).headers.get("content-encoding")).toBe("gzip");
  for (const path of [
    "/scenarios.json",
    "/packs/copied?name=a.zip",
    "/replay",
    "/mods/secret.ts",
    "/../../package.json",
  ])
    expect([path, (await ask("GET", path)).status]).toEqual([path, 404]);
  for (const path of ["/packs/install", "/packs/export"]) expect((await ask("POST", path)).status).toBe(405);
  const [error] = await once(new WebSocket(`ws://127.0.0.1:${port}/mods`), "error");
  expect(error.message).toContain("404");
});

test("its flags set the match up, a name stays on its line, and only the host's link is the host's", async () => {
  const server = await host(["--mode", "teams", "--map", "warren", "--bots", "3", "--frags", "0", "--seed", "5"]);
  const guest = createGuest(server.port, { token: tokenOf(server.guestUrl), name: "\u001b[2JAnn\nLee", as: "Orange" });
  const own = createGuest(server.port, { token: tokenOf(server.hostUrl) });
  inRealTime(() => [guest.tick(), own.tick()]);
  await server.waitFor(/^\[2JAnn Lee joined Orange\.$/m);
  await expect.poll(() => guest.roster?.you === 1 && own.roster?.isHost).toBe(true);
  expect(guest.match.setup).toMatchObject({ seed: 5, fragLimit: 0, timeLimit: 600 });
  expect(guest.match.seats.map(({ setup }) => setup.control.type).slice(0, 4)).toEqual([
    "bot",
    "input",
    "bot",
    "vacant",
  ]);
  expect([guest.roster.isHost, guest.roster.invitations, own.roster.invitations]).toEqual([
    false,
    [],
    [server.guestUrl],
  ]);
});

test("guests get the shipped mods and those named, and the host's link lists the others", async () => {
  const server = await host(["wasp"], { "mods/wasp.ts": guidance(""), "mods/secret.ts": guidance("") });
  const [guest, own] = [server.guestUrl, server.hostUrl].map((url) =>
    createGuest(server.port, { token: tokenOf(url) }),
  );
  inRealTime(() => [guest.tick(), own.tick()]);
  await server.waitFor(/Guests can fire and read the shipped mods, and your wasp\./);
  await expect.poll(() => Boolean(guest.roster && own.roster)).toBe(true);
  expect(["lead", "wasp", "secret"].filter((id) => guest.modIds.includes(id))).toEqual(["lead", "wasp"]);
  expect([guest, own].map(({ privateMods }) => privateMods.map(({ report }) => report.id))).toEqual([[], ["secret"]]);
});

test("under standoff it seats the pilots that are named, on two sides of a pit, with a seed of 53 bits", async () => {
  const args = ["--ruleset", "standoff", "--bots", "2", "--pilot", "wasp", "--pilot", "sparring"];
  const server = await host(args, { "mods/wasp.ts": guidance("pilot: { tick() {} }") });
  const guest = createGuest(server.port, { token: tokenOf(server.guestUrl) });
  inRealTime(() => guest.tick());
  await expect.poll(() => guest.match?.mods.mod("wasp")?.pilots).toBe(1);
  const { seats, setup } = guest.match;
  expect(seats.slice(0, 3).map(({ pilot, side }) => pilot && [pilot.mod, side])).toEqual([
    ["wasp", 0],
    ["sparring", 1],
    undefined,
  ]);
  // One draw in four million is this small.
  expect([Number.isSafeInteger(setup.seed), setup.seed >= 2 ** 31]).toEqual([true, true]);
});

test.each([
  [["--mode", "team"], '--mode cannot be "team". Did you mean "teams"?'],
  [["--map", "waren"], '--map cannot be "waren". Did you mean "warren"?'],
  [["--map", "pit/tiny"], "pit/tiny needs two spawn points or more"],
  [["pot"], 'There is no mod "pot". Did you mean "pit"?'],
  [["--pilot", "lead"], "--pilot takes a mod with a pilot, such as sparring, and lead has none."],
  [["--ruleset", "standoff", "--map", "flats"], "a pit divides"],
  [["--bots", "9"], "--bots takes a whole number from 0 to 8"],
  [["--bind", "den"], "--bind takes an IP address"],
])("host %j is refused with the cause", async (args, message) => {
  const bounds = { x: 0, y: 0, width: 500, height: 500 };
  const folder = tempFolder({
    "mods/pit/mod.json": { api: 1 },
    "mods/pit/main.ts": "",
    "mods/pit/maps/tiny.json": { format: 1, bounds },
  });
  expect(await cli(folder, "host", "--no-open", ...args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

test("links name addresses that a browser can open", () => {
  expect([ownAddress("0.0.0.0"), ownAddress("::1"), guestAddresses("10.1.2.3")]).toEqual([
    "127.0.0.1",
    "[::1]",
    ["10.1.2.3"],
  ]);
  expect(guestAddresses("0.0.0.0").filter((address) => /^(0|127)\./.test(address))).toEqual([]);
});
