#!/usr/bin/env node

/** Declares the commands. Each is imported only when it is run, so that no command pays for another's imports. */

import { setFlagsFromString } from "node:v8";
import { Command, CommanderError } from "commander";
import { InputError, UnloadableError } from "#runtime";
import { packageVersion } from "../disk/package.ts";
import { CommandFailure, EXIT, type ExitStatus } from "./exit.ts";
import { printInputError } from "./output/faults.ts";
import { oneLine, printError, printNote } from "./output/terminal.ts";

/** A command that returns no status has succeeded. */
type Action<Args extends unknown[]> = (...args: Args) => Promise<ExitStatus> | Promise<void>;

/**
 * By default V8 begins to optimise QuickJS's interpreter while the sandbox boots, and Node cannot exit until that is
 * done, which takes longer than a short command. With this budget V8 waits for about 50 ms of work in a function.
 */
const LATER_OPTIMISATION = "--wasm-tiering-budget=100000000";

function lazily<Args extends unknown[]>(
  load: () => Promise<{ default: Action<Args> }>,
): (...args: Args) => Promise<void> {
  return async (...args) => {
    const { default: action } = await load();
    // Once a flag has changed, V8 refuses the compiled code that Node keeps of its own modules, so the imports go first.
    setFlagsFromString(LATER_OPTIMISATION);
    process.exitCode = (await action(...args)) ?? EXIT.ok;
  };
}

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const RULESET = ["--ruleset <name>", "classic, advanced or standoff (default: classic)"] as const;
const SCENARIO_RULESET = [RULESET[0], "classic, advanced or standoff, in place of the scenario's"] as const;
const PARAM = ["--param <name=value>", "for each mod that has it; may be repeated", repeated] as const;
const WORKERS = ["--workers <n>", "threads to use (default: one for each core)"] as const;

const program = new Command("rocketthink")
  .description("An arena game in which every rocket is flown by a mod.")
  .version(packageVersion())
  .exitOverride();

function command(usage: string, description: string): Command {
  return program
    .command(usage)
    .description(description)
    .showHelpAfterError(`Usage: rocketthink ${usage} [options]`)
    .option("--mods <dir>", "the folder of your mods (default: ./mods)");
}

function serverCommand(usage: string, description: string): Command {
  return command(usage, description)
    .option("--port <n>", "the port to serve on")
    .option("--no-open", "do not open a browser")
    .option("--poll", "look for saves on a timer, for drives that send no events");
}

serverCommand("play", "open the game, and reload mods as you save them (the default)")
  .option("--scenario <scenario>", "open this scenario as a practice range")
  .option(RULESET[0], "classic, advanced or standoff, in place of the one last chosen in the game")
  .action(lazily(() => import("./commands/play.ts")));

serverCommand("host [mods...]", "open a match to the local network, with the shipped mods and those named")
  .option("--mode <mode>", "deathmatch or teams (default: deathmatch, and teams under standoff)")
  .option(...RULESET)
  .option("--map <name>", "a built-in map, or a mod's as mod/name (default: courtyard, and canyon under standoff)")
  .option("--bots <n>", "places that a bot fills until someone joins (default: 4)")
  .option("--skill <skill>", "the bots': easy, normal or hard (default: normal)")
  .option("--pilot <mod>", "fill those places with this mod's pilot; may be repeated", repeated)
  .option("--frags <n>", "the frag limit, or 0 for none (default: 15)")
  .option("--minutes <n>", "the time limit, or 0 for none (default: 10)")
  .option("--seed <n>", "of the first match")
  .option("--bind <address>", "listen on this IP address alone (default: all)")
  .action(lazily(() => import("./commands/host.ts")));

command("new <id>", "make a mod that flies at once")
  .option("--pilot", "start with a pilot, which drives the player")
  .option("--from <mod>", "start from a copy of this mod")
  .option("--challenge <name>", "start from this challenge's starter")
  .action(lazily(() => import("./commands/new.ts")));

command("add <mod> <packages...>", "bundle npm packages into a mod: by name, or from a folder or a tarball").action(
  lazily(() => import("./commands/add.ts")),
);

command("check [mods...]", "type-check, load and briefly fly mods")
  .option(...RULESET)
  .action(lazily(() => import("./commands/check.ts")));

command("list", "list the mods, and whether each loads")
  .option("--json", "print JSON")
  .action(lazily(() => import("./commands/list.ts")));

command("run <scenario>", "fly one scenario: a built-in one's name, or a file")
  .option("--mod <mod>", "the mod or mod:preset for shots and pilots that name none (default: quake3 or sparring)")
  .option("--preset <name>", "one of that mod's presets")
  .option("--param <name=value>", "one of that mod's params; may be repeated", repeated)
  .option("--json", "print JSON, with each rocket's track")
  .option(...SCENARIO_RULESET)
  .option("--seed <n>", "in place of the scenario's")
  .option("--csv <file>", "write the tracks and plotted series")
  .option("--state", "add each rocket's and pilot's state to the CSV")
  .option("--profile", "show the ops that each line took")
  .option("--svg <file>", "draw the paths and accelerations")
  .option("--replay <file>", "save a replay")
  .action(lazily(() => import("./commands/run.ts")));

command("compare <mods...>", "fly mods through the same seeded trials; write mod:preset for a preset")
  .option("--scenario <scenario>", "may be repeated (default: the 14 standard ones)", repeated)
  .option(...SCENARIO_RULESET)
  .option("--presets", "also fly each of the mods' presets")
  .option(
    "--sweep <name=values>",
    "fly each value of a param: name=a,b,c or name=from:to:count; repeat it for a grid",
    repeated,
  )
  .option(...PARAM)
  .option("--trials <n>", "for each scenario (default: 40)")
  .option("--seed <n>", "of the first trial")
  .option(...WORKERS)
  .option("--json", "print JSON")
  .option("--html <file>", "write a report with paths and hit envelopes")
  .action(lazily(() => import("./commands/compare.ts")));

command("challenge [names...]", "list the challenges, show a brief, or award a mod its medals")
  .option("--mod <mod>", "the mod or mod:preset to score (default challenges: the whole ladder)")
  .option("--param <name=value>", "one of that mod's params; may be repeated", repeated)
  .option("--hints <n>", "show this many hints with a brief")
  .option("--json", "print JSON")
  .action(lazily(() => import("./commands/challenge.ts")));

command("fight <mods...>", "play every pair in real matches; each is a mod, a mod:preset, or a pack's zip")
  .option("--pilot <mod>", "give every fighter this mod's pilot, to compare rockets alone")
  .option(...PARAM)
  .option("--decide", "given NEW and OLD, play until NEW is known to be better, worse or the same")
  .option("--margin <rating>", "for --decide: the difference in rating that still counts as the same (default: 30)")
  .option(
    "--rounds <n>",
    "seeds for each pair, each played from both sides (default: 48, or fewer for a league; with --decide, at most 10000)",
  )
  .option("--map <name>", "may be repeated (default: the ruleset's built-in ones)", repeated)
  .option(...RULESET)
  .option("--seed <n>", "of the first round (default: 1, or a fresh one with --decide)")
  .option(...WORKERS)
  .option("--json", "print JSON")
  .option("--html <file>", "write the standings as one page")
  .option("--replays <dir>", "save a replay of every match")
  .option("--watch", "play just the match of --seed and --map, with two mods seated in order, and open it in the game")
  .option("--port <n>", "for --watch: the port to serve on")
  .option("--no-open", "for --watch: do not open a browser")
  .action(lazily(() => import("./commands/fight.ts")));

program
  .command("league [folder]")
  .description("play the missing pairs of a league that is kept in a folder, and make its site")
  .showHelpAfterError("Usage: rocketthink league [folder] [options]")
  .option("--init", "start a league: write league.json, entries/, a README and a GitHub workflow")
  .option("--shipped", "for --init: enter the shipped mods")
  .option("--shard <k/n>", "play only the k-th of n shares of the pairs")
  .option("--site <dir>", "write the standings and the game as a static site")
  .option("--verify", "play the recorded duels again, and name any that differs")
  .option("--sample <n>", "for --verify: only this many duels, drawn at random")
  .option("--check", "play nothing, and fail if any entry is refused")
  .option("--prune", "delete the results of entries and rules that are gone")
  .option(...WORKERS)
  .option("--json", "print JSON")
  .action(lazily(() => import("./commands/league.ts")));

command("tune <mod>", "search a mod's params for the most damage, or for wins; write mod:preset to start from a preset")
  .option("--scenario <scenario>", "may be repeated (default: the 14 standard ones)", repeated)
  .option(
    "--for <figure>",
    "damage (the default), hitRate, missDistance, timeToHit, effort or opsPerTick; for a pilot also damageDealt, damageTaken, survivalRate, timeToKill, winRate or fragLead",
  )
  .option("--against <mod>", "tune for wins in matches against this mod, mod:preset or pack")
  .option("--pilot <mod>", "for --against; give both sides this mod's pilot")
  .option("--map <name>", "for --against; may be repeated (default: the ruleset's built-in ones)", repeated)
  .option(...SCENARIO_RULESET)
  .option("--only <params>", "search just these, as a,b,c", repeated)
  .option("--param <name=value>", "hold a param at this value; may be repeated", repeated)
  .option("--write", "write the result into the source as the new defaults")
  .option("--generations <n>", "the length of the search (default: 10, and 5 more for each param)")
  .option("--trials <n>", "seeds for each candidate; more help with a noisy figure")
  .option("--seed <n>", "of the search, and of the first trial in the report")
  .option(...WORKERS)
  .option("--json", "print JSON")
  .action(lazily(() => import("./commands/tune.ts")));

command("test [mods...]", "check mods against the scenarios in their scenarios/ folders")
  .option(...SCENARIO_RULESET)
  .option(...PARAM)
  .option("--watch", "run again on each save")
  .option("--poll", "look for saves on a timer")
  .action(lazily(() => import("./commands/test.ts")));

command("pack <mods...>", "put mods, and all that they need, in one zip")
  .requiredOption("-o, --output <file>", "the zip to write")
  .option("--all-files", "also pack notes, unused code and whatever else is in the mods' folders")
  .option("--name <name>", "default: the first mod's id")
  .option("--pack-version <version>", "default: the first mod's")
  .option("--author <author>", "default: the first mod's")
  .option("--description <text>", "default: the first mod's")
  .action(lazily(() => import("./commands/pack.ts")));

command("install <file-or-url>", "install all of a pack, a shared link or a league's entry, or none of it")
  .option("--force", "replace mods that you wrote or edited, which stay in their versions")
  .option("--sha256 <hash>", "refuse a zip that has any other hash")
  .option("--timeout <seconds>", "for a download (default: 60)")
  .action(lazily(() => import("./commands/install.ts")));

command("remove <ids...>", "remove installed mods")
  .option("--force", "remove mods that you wrote or edited, which stay in their versions")
  .action(lazily(() => import("./commands/remove.ts")));

command("versions [mod]", "list the saved versions of your mods; write mod@number or mod@name to name or restore one")
  .option("--name <name>", 'keep that version, or else the last, under this name; "" clears it')
  .option("--restore", "save that version again, or bring back a deleted mod")
  .option("--file <path>", "for --restore: only this file of the mod")
  .option("--forget", "delete every version of a deleted mod")
  .action(lazily(() => import("./commands/versions.ts")));

command("export <dir> [mods...]", "write the game and some mods as a static site").action(
  lazily(() => import("./commands/export.ts")),
);

serverCommand("replay <file>", "watch a replay in the game")
  .option("--verify", "run it again and compare hashes, in place of watching")
  .action(lazily(() => import("./commands/replay.ts")));

// As in most programs, the last use of a flag wins. Here it says so, since the user may have meant both.
for (const subcommand of program.commands) {
  for (const option of subcommand.options.filter(({ required, parseArg }) => required && !parseArg)) {
    let earlier: string | undefined;
    subcommand.on(`option:${option.name()}`, (value: string) => {
      if (earlier !== undefined && earlier !== value)
        printNote(oneLine(`${option.long} takes one value, so ${value} replaces ${earlier}.`));
      earlier = value;
    });
  }
}

/** `play` is the default, and `--mods` may come before a command's name. A misspelt command stays an error. */
function withCommandFirst(args: string[]): string[] {
  const [first = "--", second] = args;
  if (!first.startsWith("-") || ["-h", "--help", "-V", "--version"].includes(first)) return args;
  const skipped = first === "--mods" && second ? 2 : first.startsWith("--mods=") ? 1 : 0;
  const next = args[skipped];
  return skipped && next && !next.startsWith("-") ? [next, ...args.toSpliced(skipped, 1)] : ["play", ...args];
}

// A broken pipe is not an error: it means that a reader such as `head` has seen enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  await program.parseAsync(withCommandFirst(process.argv.slice(2)), { from: "user" });
} catch (error) {
  if (error instanceof InputError) printInputError(error);
  else if (error instanceof CommandFailure) printError(oneLine(error.message));
  else if (!(error instanceof CommanderError)) throw error;
  const isHelp = error instanceof CommanderError && error.exitCode === 0;
  const hasFailed = error instanceof UnloadableError || error instanceof CommandFailure;
  process.exitCode = isHelp ? EXIT.ok : hasFailed ? EXIT.failed : EXIT.badInput;
}
