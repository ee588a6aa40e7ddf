// Loads a module in a sandbox of its own, with no match around it, and calls what it exports.

import { Host } from "../../runtime/bindings/host.ts";
import { Random } from "../../runtime/common/hash.ts";
import { compileMod } from "../../runtime/loader/compile.ts";
import { Failure, locateFailure } from "../../runtime/sandbox/failure.ts";
import { ModuleLoader } from "../../runtime/sandbox/module-loader.ts";
import { installPrograms } from "../../runtime/sandbox/programs.ts";
import { Sandbox } from "../../runtime/sandbox/sandbox.ts";
import { randomModule } from "./random-programs.ts";

const PLENTY = 1e9;

/** The directive's line stays, so that every other line keeps its number. */
export const withoutDirectives = (text) => text.replaceAll('"use fast";', "");

export const moduleMod = (files, file = "main.ts") =>
  compileMod({
    id: "test",
    files: {
      "mod.json": JSON.stringify({ api: 1, main: file }),
      ...(typeof files === "string" ? { [file]: files } : files),
    },
  });

export class LoadedModule {
  said = [];

  constructor(engine, mod) {
    this.mod = mod;
    this.modules = new ModuleLoader(mod);
    const output = { log: (_, text) => this.said.push(text), shape() {}, plot() {} };
    this.sandbox = new Sandbox(engine, new Host(output, new Random(1, "")), this.modules);
    this.exports = this.sandbox.attempt(PLENTY, (quickJs) => {
      const { api } = quickJs;
      installPrograms(quickJs, this.modules.programs);
      return api.keep(api.get(api.evalModule("rocketthink/entry", `export * as main from "${mod.main}";`), "main"));
    });
    const problem = mod.problem ?? this.modules.takeProblem() ?? (this.exports instanceof Failure && this.exports);
    if (problem) throw new Error(`${problem.line ?? problem.stack}: ${problem.message}`);
  }

  /** Returns the text that the export returns, or else the kind, line and message of its fault. */
  call(name, allowance = PLENTY) {
    const result = this.sandbox.attempt(allowance, ({ api }) => api.readText(api.call(api.get(this.exports, name))));
    this.ops = this.sandbox.lastOps;
    if (!(result instanceof Failure)) return result;
    const { line } = locateFailure(result, this.mod, this.modules.loaded) ?? {};
    return { kind: result.kind, line, message: result.message };
  }

  /** Returns a function that calls the export with as little else as can be. */
  caller(name) {
    const callee = this.sandbox.attempt(PLENTY, ({ api }) => api.keep(api.get(this.exports, name)));
    const task = ({ api }) => api.call(callee);
    return () => {
      const result = this.sandbox.attempt(PLENTY, task);
      if (result instanceof Failure) throw new Error(result.message);
      this.ops = this.sandbox.lastOps;
    };
  }

  close() {
    this.sandbox.close();
  }
}

/** Runs a generated module compiled and interpreted. Returns the first function on which the two differ, if any does. */
export function findDifference(engine, seed, count) {
  const { text, functions } = randomModule(seed, count);
  const mod = moduleMod(text, "main.js");
  const interpreted = { ...mod, program: undefined, modules: { [mod.main]: { code: text } } };
  const [fast, slow] = [mod, interpreted].map((one) => {
    const module = new LoadedModule(engine, one);
    const lines = module.call("run");
    module.close();
    if (typeof lines !== "string" || module.said.length > 0)
      throw new Error(`Seed ${seed}: ${lines.message ?? module.said}`);
    return lines.split("\n");
  });
  if (mod.program.functions.length !== count || slow.length !== count) throw new Error(`Seed ${seed} lost a function`);
  const at = slow.findIndex((line, index) => line !== fast[index]);
  return at < 0 ? undefined : { seed, code: functions[at], compiled: fast[at], interpreted: slow[at] };
}
