import { join } from "node:path";
import { expect, test } from "vitest";
import { openLab } from "../../../game/scripting/lab.ts";
import { cli } from "../../support/cli.ts";
import { guidance } from "../../support/fly.ts";
import { tempFolder } from "../../support/folders.ts";

const TURNER = guidance(
  "params: { turn: { default: 0, min: 0, max: 900 } }, tick({ rocket, params }) { rocket.turn(params.turn); }",
);
const home = tempFolder({ "mods/turner.ts": TURNER, "mods/broken.ts": "export default {{" });
const lab = openLab({ mods: join(home, "mods") });

test("gives what the commands print with --json", { tags: "long" }, async () => {
  const printed = async (line) => JSON.parse((await cli(home, ...line.split(" "), "--json")).stdout);
  const options = { ruleset: "advanced", seed: 4 };
  const flags = "--ruleset advanced --seed 4";
  expect(await lab.run({ mod: "turner", params: { turn: 50 } }, "crossing", options)).toEqual(
    await printed(`run crossing --mod turner --param turn=50 ${flags}`),
  );
  expect(await lab.compare(["lead", "turner"], { ...options, scenarios: ["weaving"], trials: 5 })).toEqual(
    await printed(`compare lead turner --scenario weaving --trials 5 ${flags}`),
  );
  expect(await lab.fight(["lead", "turner"], { ...options, maps: ["flats"], rounds: 1 })).toEqual(
    await printed(`fight lead turner --map flats --rounds 1 ${flags}`),
  );
});

test("flies a mod and a scenario that are not on disk", async () => {
  const mod = { id: "fresh", files: { "fresh.ts": TURNER } };
  const endWith = async (turn) => (await lab.run({ mod, params: { turn } }, { extends: "snapshot" })).rockets[0].end;
  expect([await endWith(0), (await endWith(900)) === "hit"]).toEqual(["hit", false]);
  expect(await lab.params(mod)).toEqual({ turn: { default: 0, min: 0, max: 900 } });
});

test("a mod's fault is in the result", async () => {
  expect((await lab.run("broken", "snapshot")).faults).toMatchObject([{ kind: "load", file: "broken.ts", line: 1 }]);
});

test.each([
  [() => lab.run("turnr", "crossing"), /no mod "turnr".*turner/],
  [() => lab.run("turner", "absent.json"), /absent\.json/],
  [() => lab.run("turner"), /"scenario" should be/],
  [() => lab.run("turner", { extends: "crossing", duraton: 2 }), /scenario 1: "duraton"/],
  [() => lab.run({ mod: "turner", params: { turn: 901 } }, "crossing"), /at most 900/],
  [() => lab.compare([{ mod: "turner", params: { trun: 1 } }]), /trun/],
  [() => lab.compare("turner"), /"entrants" should be a list/],
  [() => lab.compare([]), /empty/],
  [() => lab.compare(["turner"], { trials: 0 }), /"options.trials"/],
  [() => lab.compare(["turner"], { scenario: "crossing" }), /scenarios/],
  [() => lab.fight(["turner"]), /at least two/],
  [() => lab.params("broken"), /does not load: broken\.ts:1/],
])("rejects %s", async (call, message) => {
  await expect(call()).rejects.toThrow(message);
});
