import { randomBytes } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { describeProblem, type Engine, InputError, loadEngine, type ModChange, tryLoad } from "#runtime";
import { DiskStore } from "../../disk/disk-store.ts";
import { displayPath } from "../../disk/files.ts";
import { findMap } from "../../disk/maps.ts";
import { VersionRecorder } from "../../disk/version-recorder.ts";
import { watchStore } from "../../disk/watch.ts";
import { Clock } from "../../net/clock.ts";
import { MATCH_PATH, MAX_SEATS } from "../../net/protocol.ts";
import { drawSeed } from "../../net/seed.ts";
import { acceptGuests, isSameSecret } from "../../net/server/handshake.ts";
import { Room, type RoomOptions } from "../../net/server/room.ts";
import { encodeReplay } from "../../replay/format.ts";
import { HOSTED_META, REPLAY_ROUTE } from "../../server/api.ts";
import { createGameServer } from "../../server/http-server.ts";
import { ForbiddenError, Router } from "../../server/router.ts";
import { addSourceRoutes } from "../../server/source-routes.ts";
import { DEFAULT_PILOT, needsPilots } from "../../sim/game-modes.ts";
import { mapNamesFor } from "../../sim/map.ts";
import { RULESETS } from "../../sim/rules.ts";
import { SKILLS } from "../../sim/setup.ts";
import { isDivided } from "../../sim/sides.ts";
import { EXIT } from "../exit.ts";
import { parseChoice, parseRuleset, parseSeed, parseWholeNumber } from "../flags.ts";
import { oneLine, print, printNote } from "../output/terminal.ts";
import { guestAddresses, listen, ownAddress, WILDCARD_ADDRESS } from "../serving/addresses.ts";
import { openBrowser } from "../serving/open-browser.ts";
import { ReloadLog } from "../serving/reload-log.ts";
import type { ServeOptions } from "../serving/serve.ts";

const DEFAULT_PORT = 7656;
const TOKEN_BYTES = 16;
/** The delay before exiting, in which the close frames reach the guests. */
const SHUTDOWN_GRACE_MS = 150;

type Flag = "mode" | "ruleset" | "map" | "bots" | "skill" | "frags" | "minutes" | "seed" | "bind";
type HostOptions = ServeOptions & Readonly<Partial<Record<Flag, string> & { pilot: string[] }>>;

const newToken = (): string => randomBytes(TOKEN_BYTES).toString("hex");

const hasToken = ({ headers }: IncomingMessage, token: string): boolean =>
  isSameSecret(headers.authorization ?? "", `Bearer ${token}`);

/** Plain HTTP does not hide the token from the network, so writing to the disk also takes being on this computer. */
function checkIsHost(request: IncomingMessage, token: string): void {
  if (!hasToken(request, token) || request.socket.remoteAddress !== request.socket.localAddress)
    throw new ForbiddenError("Only the host's own link, on the host's computer, can change the mods.");
}

function findPilot(engine: Engine, store: DiskStore, name: string): string {
  const { id } = store.get(name);
  const { faults, hasPilot } = tryLoad(engine, store.find(id));
  if (faults[0]) throw new InputError(`--pilot ${id} does not load: ${describeProblem(faults[0])}`);
  if (!hasPilot)
    throw new InputError(`--pilot takes a mod with a pilot, such as ${DEFAULT_PILOT}, and ${id} has none.`);
  return id;
}

function planOf(
  engine: Engine,
  options: HostOptions,
  store: DiskStore,
): Omit<RoomOptions, "engine" | "mods" | "added" | "invitations" | "report"> {
  const ruleset = parseRuleset(options) ?? "classic";
  const hasSides = needsPilots(ruleset);
  const [usualMap = ""] = mapNamesFor(ruleset);
  const pilots = (options.pilot ?? []).map((name) => findPilot(engine, store, name));
  const {
    mode = hasSides ? "teams" : "deathmatch",
    map: mapName = usualMap,
    bots = String(Math.max(4, pilots.length)),
    skill = "normal",
    frags = "15",
    minutes = "10",
  } = options;
  const hasTeams = parseChoice("--mode", mode, ["deathmatch", "teams"]) === "teams";
  const map = findMap(store, mapName);
  if (hasSides && !hasTeams) throw new InputError(`${ruleset} has two sides, so --mode can only be teams.`);
  if (hasSides && !isDivided(map))
    throw new InputError(`${ruleset} needs a map that a pit divides, such as ${usualMap}, and ${mapName} is not one.`);
  if (pilots.length > MAX_SEATS)
    throw new InputError(`That is ${pilots.length} pilots, and a match has ${MAX_SEATS} places.`);
  return {
    hasTeams,
    ruleset,
    pilots,
    bots: parseWholeNumber("--bots", bots, pilots.length, MAX_SEATS),
    skill: parseChoice("--skill", skill, SKILLS),
    setup: {
      ...map,
      rules: RULESETS[ruleset],
      seed: parseSeed(options.seed) ?? drawSeed(),
      fragLimit: parseWholeNumber("--frags", frags, 0, 1000),
      timeLimit: 60 * parseWholeNumber("--minutes", minutes, 0, 1440),
    },
  };
}

function runUntilStopped(room: Room): void {
  const clock = new Clock(() => room.tick());
  clock.setSpeed(1);
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.once(signal, () => {
      clock.setSpeed(0);
      room.close();
      setTimeout(() => process.exit(EXIT.ok), SHUTDOWN_GRACE_MS);
    });
  }
}

export default async function host(names: string[], options: HostOptions): Promise<void> {
  const store = new DiskStore(options, true);
  const engine = await loadEngine();
  const plan = planOf(engine, options, store);
  const added = [...store.list().filter((id) => store.isShipped(id)), ...names.map((name) => store.get(name).id)];
  const { bind = WILDCARD_ADDRESS } = options;
  if (!isIP(bind)) throw new InputError(`--bind takes an IP address of this computer, not "${bind}".`);
  // Anyone may fetch the game's own files, under any host name. The host's mods and match need a token.
  const router = new Router(() => true);
  const server = createGameServer(router, { headTags: `<meta name="${HOSTED_META}" />`, compress: true });
  const port = await listen(server, options.port, DEFAULT_PORT, bind);

  const tokens = { guest: newToken(), host: newToken() };
  // A browser sends no fragment in any request, so the token stays out of logs and referrers.
  const link = (address: string, token: string): string => `http://${address}:${port}/#${token}`;
  const ownLink = link(ownAddress(bind), tokens.host);
  const addresses = guestAddresses(bind);
  const invitations = (addresses.length > 0 ? addresses : [ownAddress(bind)]).map((at) => link(at, tokens.guest));

  const recorder = new VersionRecorder(store, (problem) => printNote(oneLine(problem)));
  const onChange = (changes: ModChange[]): void => {
    room.changeMods(changes);
    log.report(changes);
    recorder.noteChanges(changes);
  };
  const watcher = watchStore(store, onChange, { poll: options.poll === true });
  const log = new ReloadLog(store, watcher.mods);
  const room = new Room({
    ...plan,
    engine,
    invitations,
    added,
    mods: watcher.mods,
    report: (line) => print(oneLine(line)),
  });
  router.sockets.set(MATCH_PATH, acceptGuests(engine, tokens, room.admit.bind(room)));
  addSourceRoutes(router, options, watcher, (request) => checkIsHost(request, tokens.host));
  router.routes.set(`POST ${REPLAY_ROUTE}`, (request) => {
    if (!hasToken(request, tokens.host)) throw new ForbiddenError("Only the host's own link can save a replay.");
    return encodeReplay(room.replay());
  });
  runUntilStopped(room);

  if (addresses.length === 0) printNote("This is open to no network, so only browsers on this computer can join.");
  for (const invitation of invitations) print(`Friends join at ${invitation}`, "bold");
  print(`Your own link, which can also tune and edit mods, is ${ownLink}`);
  const own = room.modIds.filter((id) => store.has(id) && !store.isShipped(id));
  print(oneLine(`Guests can fire and read the shipped mods${own.length > 0 ? `, and your ${own.join(", ")}` : ""}.`));
  print("Any other mod of yours is private until you fire it, or add it from the game's menu.");
  print(`Watching ${displayPath(store.path)} for saves. Ctrl-C stops.`);
  if (options.open) await openBrowser(ownLink);
}
