#!/usr/bin/env node
/** Declares the commands. Each is loaded only when it is run, so that none pays for another's imports. */
import { Command, CommanderError } from "commander";
import { describeLocation, InputError } from "../../runtime/loader/problem.ts";
import { EXIT, type ExitStatus } from "./exit.ts";
import { packageVersion } from "./package.ts";
import { printError } from "./terminal.ts";

type Action<Args extends unknown[]> = (...args: Args) => Promise<ExitStatus> | ExitStatus;

function lazily<Args extends unknown[]>(
  load: () => Promise<{ default: Action<Args> }>,
): (...args: Args) => Promise<void> {
  return async (...args) => {
    process.exitCode = await (await load()).default(...args);
  };
}

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const program = new Command("rocketthink")
  .description("An arena game in which every rocket is flown by a mod.")
  .version(packageVersion())
  .exitOverride();

function command(usage: string, description: string): Command {
  return program
    .command(usage)
    .description(description)
    .option("--mods <dir>", "the folder of your mods (default: ./mods)");
}

command("play", "open the game, and reload mods as you save them (the default)")
  .option("--port <n>", "the port to serve on")
  .option("--no-open", "do not open a browser")
  .option("--poll", "look for saves on a timer, for drives that send no events")
  .action(lazily(() => import("./play.ts")));

command("new <id>", "make a mod that flies at once")
  .option("--from <mod>", "start from a copy of this mod")
  .action(lazily(() => import("./new.ts")));

command("check [mods...]", "type-check, load and briefly fly mods").action(lazily(() => import("./check.ts")));

command("list", "list the mods, and whether each loads")
  .option("--json", "print JSON")
  .action(lazily(() => import("./list.ts")));

command("run <scenario>", "fly one scenario: a built-in one's name, or a file")
  .option("--mod <id>", "the mod for shots that name none (default: quake3)")
  .option("--preset <name>", "one of that mod's presets")
  .option("--param <name=value>", "one of that mod's params; may be repeated", repeated)
  .option("--json", "print JSON, with each rocket's track")
  .action(lazily(() => import("./run.ts")));

/** `play` is the default, and `--mods` may come before a command's name. A misspelt command stays an error. */
function withCommandFirst(args: string[]): string[] {
  const [first = "--", second] = args;
  if (!first.startsWith("-") || ["-h", "--help", "-V", "--version"].includes(first)) return args;
  const skipped = first === "--mods" && second ? 2 : first.startsWith("--mods=") ? 1 : 0;
  const next = args[skipped];
  return skipped && next && !next.startsWith("-") ? [next, ...args.toSpliced(skipped, 1)] : ["play", ...args];
}

// A reader such as `head` that has seen enough is no error.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  await program.parseAsync(withCommandFirst(process.argv.slice(2)), { from: "user" });
} catch (error) {
  if (error instanceof InputError) printError([describeLocation(error), error.message].filter(Boolean).join(": "));
  else if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.fine : EXIT.badInput;
}
