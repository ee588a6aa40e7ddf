import { guidance } from "./fly.ts";

/** A mod that needs a library, with everything that a pack should carry and some that it should not. */
export function hunterAndLibrary({ version = "1.0.0", libraryVersion = "1.2.0", lead = 1 } = {}) {
  const range = `^${libraryVersion}`;
  return {
    "mods/hunter/mod.json": {
      api: 1,
      version,
      author: "Rocketthink",
      description: "Leads its target.",
      dependencies: { aiming: range },
    },
    "mods/hunter/main.ts": guidance(
      `launch() { console.log("hunting"); }, tick({ rocket }) { const [t] = rocket.scan(); if (t) rocket.steerTo(ahead(t, ${lead} * t.distance / rocket.speed)); }`,
      'import { ahead } from "aiming";',
    ),
    "mods/hunter/README.md": "# Hunter\n",
    "mods/hunter/scenarios/post.json": {
      format: 1,
      extends: "head-on",
      map: "../maps/field.json",
      expect: { hitRate: { min: 1 } },
    },
    "mods/hunter/maps/field.json": { format: 1, bounds: { x: -2000, y: -2000, width: 4000, height: 4000 } },
    "mods/aiming/mod.json": { api: 1, version: libraryVersion },
    "mods/aiming/main.ts":
      'import type { Contact } from "rocketthink/sdk";\nexport const ahead = (t: Contact, seconds: number) => t.position.addScaled(t.velocity, seconds);',
  };
}
