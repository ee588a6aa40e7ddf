// Holds compiled functions against the interpreter, over PROGRAMS generated functions, in a process for each core.
import { availableParallelism } from "node:os";
import { expect, test } from "vitest";
import { bundled } from "./bundled.ts";

const PROGRAMS = Number(process.env.PROGRAMS ?? 1_000_000);
const [IN_A_MODULE, MODULES_IN_A_PROCESS] = [40, 250];
/** The tests use the seeds below 1,000. */
const FIRST_SEED = Number(process.env.FIRST_SEED ?? 1000);

test(`${PROGRAMS} programs`, { timeout: 4 * 3_600_000 }, async () => {
  const inProcess = await bundled("compiled/race.ts");
  const batches = Array(Math.ceil(PROGRAMS / IN_A_MODULE / MODULES_IN_A_PROCESS)).keys();
  const work = async () => {
    for (const batch of batches) {
      const seed = FIRST_SEED + batch * MODULES_IN_A_PROCESS;
      expect(await inProcess("fuzz", seed, MODULES_IN_A_PROCESS, IN_A_MODULE)).toBeNull();
      console.log(`The seeds from ${seed} agree`);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
});
