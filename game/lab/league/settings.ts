/** The format of `league.json`. */

import * as v from "valibot";
import { about, alsoWritten, fields, formatVersion, integerFrom, listOf, oneOf, text } from "#runtime";
import { RULESET_NAMES } from "../../sim/rules.ts";
import { MAX_MAPS } from "../requests/fight.ts";

export const SETTINGS_FORMAT = 1;
export const DEFAULT_RULESET = "standoff";
export const DEFAULT_ROUNDS = 3;
export const MAX_LEAGUE_ROUNDS = 500;
export const MAX_NAME_LENGTH = 100;
const MAX_INSTRUCTIONS_LENGTH = 4000;

const textUpTo = (length: number): v.GenericSchema<string> =>
  v.pipe(text, v.maxLength(length, `is too long: the limit is ${length} characters.`));

const mapNames = alsoWritten(
  listOf(text, MAX_MAPS),
  (input) => typeof input === "string",
  text,
  (name) => [name],
);

export const settingsSchema = fields({
  $schema: v.optional(text),
  format: about("The version of this file's format.", formatVersion(SETTINGS_FORMAT)),
  name: v.optional(about("The heading of the site. Default: the folder's name.", textUpTo(MAX_NAME_LENGTH))),
  ruleset: v.optional(about("The rules of every duel.", oneOf(RULESET_NAMES)), DEFAULT_RULESET),
  rounds: v.optional(
    about("The seeds that each pair plays, each from both sides.", integerFrom(1, MAX_LEAGUE_ROUNDS)),
    DEFAULT_ROUNDS,
  ),
  maps: v.optional(
    about("Built-in maps, or paths of map files from this folder. Default: the ruleset's built-in ones.", mapNames),
  ),
  instructions: v.optional(
    about("How to hand in an entry. The site shows it as plain text.", textUpTo(MAX_INSTRUCTIONS_LENGTH)),
    "",
  ),
});

export type LeagueSettings = v.InferOutput<typeof settingsSchema>;
