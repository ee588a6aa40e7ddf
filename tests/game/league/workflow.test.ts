// Runs the commands of the workflow that --init writes, job by job, with git repositories in the place of GitHub.
import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { cli } from "../../support/cli.ts";
import { tempFolder, writeFiles } from "../../support/folders.ts";
import { chaser, chasers, inEntries, resultsIn } from "../../support/league.ts";
import { installPackage } from "../../support/package.ts";

const WORKFLOW = ".github/workflows/league.yml";
const IDENTITY = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
const git = (cwd, ...args) => execFileSync("git", [...IDENTITY, ...args], { cwd, encoding: "utf8", stdio: "pipe" });
const hasActionlint = spawnSync("actionlint", ["--version"]).status === 0;

async function newLeague() {
  const folder = tempFolder();
  await cli(folder, "league", "--init");
  git(folder, "init", "--initial-branch=main");
  return { folder, workflow: parse(readFileSync(join(folder, WORKFLOW), "utf8")) };
}

function commit(folder, files) {
  writeFiles(folder, files);
  git(folder, "add", "--all");
  git(folder, "commit", "--message", "Change");
}

test("only the job that commits results may write, and no job that a pull request starts", async () => {
  const { on, permissions, jobs } = (await newLeague()).workflow;
  expect([Object.keys(on), permissions]).toEqual([["push", "pull_request", "workflow_dispatch"], { contents: "read" }]);
  expect(jobs.check.permissions).toBeUndefined();
  expect(Object.keys(jobs).filter((name) => jobs[name].permissions?.contents === "write")).toEqual(["merge"]);
  expect(jobs.merge.if).toContain("github.event_name != 'pull_request'");
  expect(jobs.merge.steps.filter(({ run }) => /rocketthink|npm/.test(run))).toEqual([]);
  // A value that is pasted into a script could be a stranger's.
  expect(Object.values(jobs).flatMap(({ steps }) => steps.filter(({ run }) => /\$\{\{/.test(run)))).toEqual([]);
});

describe.skipIf(process.platform !== "linux")("the workflow", { tags: ["long"] }, () => {
  test.skipIf(!hasActionlint)("passes actionlint", async () => {
    const { stdout, status } = spawnSync("actionlint", { cwd: (await newLeague()).folder, encoding: "utf8" });
    expect([status, stdout]).toEqual([0, ""]);
  });

  test("checks a pull request, plays four shards, commits their results and writes the site", async () => {
    const { folder, workflow } = await newLeague();
    const { home, installed, manifest } = installPackage();
    expect(existsSync(join(home, workflow.env.GAME))).toBe(true);
    const settings = { format: 1, ruleset: "classic", rounds: 1, maps: ["flats"] };
    commit(folder, { "league.json": settings, ...inEntries(chasers(4)) });
    const origin = tempFolder();
    git(origin, "clone", "--bare", folder, ".");
    const bin = tempFolder();
    chmodSync(join(installed, manifest.bin.rocketthink), 0o755);
    symlinkSync(join(installed, manifest.bin.rocketthink), join(bin, "rocketthink"));
    const PATH = bin + delimiter + process.env.PATH;

    /** The step that installs the game needs the network, so the tarball that it names is unpacked in its place. */
    function runJob(name, { from = origin, temp = tempFolder(), env = {} } = {}) {
      const cwd = tempFolder();
      git(cwd, "clone", from, ".");
      const all = { ...process.env, ...workflow.env, ...env, PATH, RUNNER_TEMP: temp };
      for (const { name: step, run } of workflow.jobs[name].steps) {
        if (!run || step === "Install the game") continue;
        const { status, stderr } = spawnSync("bash", ["-eo", "pipefail", "-c", run], {
          cwd,
          env: all,
          encoding: "utf8",
        });
        if (status !== 0) return { failed: step, stderr };
      }
      return { temp };
    }
    function runPush() {
      const temp = tempFolder();
      const { shard: shards } = workflow.jobs.play.strategy.matrix;
      for (const shard of shards) {
        const played = runJob("play", { env: { SHARD: `${shard}`, SHARDS: `${shards.length}` } });
        expect(played).toEqual({ temp: expect.any(String) });
        cpSync(played.temp, temp, { recursive: true });
      }
      expect(runJob("merge", { temp })).toEqual({ temp });
      git(folder, "pull", origin, "main");
    }

    runPush();
    expect(Object.keys(resultsIn(folder))).toHaveLength(6);
    const published = runJob("publish");
    expect(readFileSync(join(published.temp, "site/index.html"), "utf8")).not.toContain("yet to be played");
    const head = git(origin, "rev-parse", "HEAD");
    runPush();
    expect(git(origin, "rev-parse", "HEAD")).toBe(head);

    const checkOf = (files) => {
      commit(folder, files);
      const { failed } = runJob("check", { from: folder });
      git(folder, "reset", "--hard", "HEAD^");
      return failed;
    };
    expect(checkOf(inEntries({ "ace.ts": chaser(700) }))).toBeUndefined();
    expect(checkOf(inEntries({ "ace.ts": chaser(700, "for (;;);") }))).toBe("Check the entries");
    expect(checkOf({ [`results/${Object.keys(resultsIn(folder))[0]}`]: "{}" })).toMatch(/^Refuse a change/);
  });
});
