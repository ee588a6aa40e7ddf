/** A league's `results/`, which has one file for each pair that has been played. */

import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { decodeText, FieldError, InputError, inFile, isRecord, MIB } from "#runtime";
import { splitPairKey } from "../lab/league/keys.ts";
import { type PairRecord, parseRecord, RECORD_FORMAT, textOfRecord } from "../lab/league/record.ts";
import type { Pair, Recorded } from "../lab/league/schedule.ts";
import { writeAtomically } from "./atomic-write.ts";
import { readBytes, withFile } from "./files.ts";

export const RESULTS_FOLDER = "results";
/** This holds the most rounds, with a fault of the longest kind on both sides of every duel. */
const MAX_RECORD_BYTES = 16 * MIB;

export interface Damage {
  readonly file: string;
  readonly reason: string;
}

export class LeagueResults {
  /** The keys of the files that were there when the folder was opened. */
  private readonly keys: ReadonlySet<string>;

  constructor(private readonly folder: string) {
    const names = withFile(folder, () => (existsSync(folder) ? readdirSync(folder) : []));
    const keys = names.filter((name) => name.endsWith(".json")).map((name) => name.slice(0, -".json".length));
    this.keys = new Set(keys.filter(splitPairKey));
  }

  fileOf(key: string): string {
    return join(this.folder, `${key}.json`);
  }

  /** The keys of the entries that have a result under these rules. */
  entriesUnder(rulesKey: string): Set<string> {
    const pairs = [...this.keys].map(splitPairKey);
    return new Set(pairs.flatMap((pair) => (pair?.rules === rulesKey ? pair.entries : [])));
  }

  /** A pair that has no file, or a damaged one, is not among those recorded. */
  read(pairs: readonly Pair[], rounds: number): { recorded: Recorded[]; damaged: Damage[] } {
    const [recorded, damaged]: [Recorded[], Damage[]] = [[], []];
    for (const pair of pairs.filter(({ key }) => this.keys.has(key))) {
      const file = this.fileOf(pair.key);
      let json: unknown;
      try {
        json = JSON.parse(decodeText(readBytes(file, MAX_RECORD_BYTES)));
        recorded.push({ pair, record: parseRecord(json, pair.key, rounds) });
      } catch (error) {
        const isBad = error instanceof FieldError || error instanceof InputError;
        if (!isBad && !(error instanceof SyntaxError)) throw error;
        // A later release's file is not damaged, and must not be written over.
        if (isRecord(json) && Number(json.format) > RECORD_FORMAT) throw new InputError(error.message, inFile(file));
        damaged.push({ file, reason: isBad ? error.message : "It is not valid JSON." });
      }
    }
    return { recorded, damaged };
  }

  /** Throws before any work is done if results cannot be kept. */
  create(): void {
    withFile(this.folder, () => mkdirSync(this.folder, { recursive: true }));
  }

  write(record: PairRecord): void {
    const file = this.fileOf(record.key);
    // Whatever is there is damaged, and may be a link or a folder, which is not to be written through.
    if (this.keys.has(record.key)) withFile(file, () => rmSync(file, { force: true, recursive: true }));
    writeAtomically(file, [textOfRecord(record)]);
  }

  /** The files that belong to none of these pairs. */
  leftOver(pairs: readonly Pair[]): string[] {
    const current = new Set(pairs.map(({ key }) => key));
    return [...this.keys].filter((key) => !current.has(key)).map((key) => this.fileOf(key));
  }
}
