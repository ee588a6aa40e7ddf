/** Finds, among a mod's saved versions, those that are worth measuring against. */

import type { ModSource } from "#runtime";
import type { SourceService } from "../../store/source-service.ts";
import type { VersionInfo } from "../../store/versions.ts";

/** Each version that is looked at has to be fetched, compiled and loaded. */
const MAX_LOOKED_AT = 40;

export interface LoadedVersion extends VersionInfo {
  readonly source: ModSource;
  readonly hash: string;
}

export const describeVersion = ({ number, name }: VersionInfo): string => (name ? `"${name}"` : `version ${number}`);

export class EarlierVersions {
  private readonly fetched = new Map<string, ModSource>();

  /** @param hashOf Gives undefined for a version that does not load. */
  constructor(
    private readonly sources: SourceService,
    private readonly hashOf: (source: ModSource) => Promise<string | undefined>,
  ) {}

  async load(id: string, version: VersionInfo): Promise<LoadedVersion | undefined> {
    const key = JSON.stringify([id, version.number, version.savedAt]);
    const source = this.fetched.get(key) ?? (await this.sources.sourceAt(id, version.number));
    if (this.fetched.size > 2 * MAX_LOOKED_AT) this.fetched.clear();
    this.fetched.set(key, source);
    const hash = await this.hashOf(source);
    return hash === undefined ? undefined : { ...version, source, hash };
  }

  /** Newest first. Leaves out a version that does not load, or whose code is that of the next one. */
  async *distinct(id: string, versions: readonly VersionInfo[]): AsyncGenerator<LoadedVersion> {
    let lastHash: string | undefined;
    for (const version of versions.slice(-MAX_LOOKED_AT).toReversed()) {
      const loaded = await this.load(id, version);
      if (!loaded || loaded.hash === lastHash) continue;
      lastHash = loaded.hash;
      yield loaded;
    }
  }
}
