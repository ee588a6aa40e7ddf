import { InputError } from "#runtime";
import { DiskStore, type ModsOption } from "../../disk/disk-store.ts";
import { splitVersion } from "../../disk/outside-mods.ts";
import { recordMods } from "../../store/recording.ts";
import { retryIfStale } from "../../store/store.ts";
import {
  deletedMods,
  forgetVersions,
  listVersions,
  nameVersion,
  openVersion,
  restoreVersion,
} from "../../store/version-service.ts";
import { oneLine, print, printNote, printTable } from "../output/terminal.ts";

interface Options extends ModsOption {
  readonly name?: string;
  readonly restore?: boolean;
  readonly file?: string;
  readonly forget?: boolean;
}

/** Swedish writes a local time as ISO 8601 does. */
const formatTime = (time: number): string => new Date(time).toLocaleString("sv");

async function printMods(store: DiskStore): Promise<void> {
  const own = store.list().filter((id) => store.isOwn(id));
  const problems = await recordMods(store, own);
  const deleted = await deletedMods(store);
  const index = await store.versions.open();
  const rows = [...own, ...deleted].flatMap((id) => {
    const versions = index.of(id);
    const last = versions.at(-1);
    const names = versions.flatMap(({ name }) => name ?? []).join(", ");
    return last
      ? [[id, String(versions.length), formatTime(last.savedAt), names, deleted.includes(id) ? "deleted" : ""]]
      : [];
  });
  if (rows.length > 0) printTable(["Mod", ">Versions", "Last saved", "Names", ""], rows);
  else print("There are no versions. They are kept of your own mods, as you save them.");
  for (const problem of [...problems, ...index.damaged().map((damaged) => damaged.problem)])
    printNote(oneLine(problem));
}

async function printVersions(store: DiskStore, id: string): Promise<void> {
  const { versions, current, isDeleted, problems } = await listVersions(store, id);
  if (versions.length + problems.length === 0)
    print(oneLine(`${store.get(id).id} has no versions. They are kept of your own mods, as you save them.`));
  const rows = versions.map(({ number, savedAt, name = "", isDiscarded, changes }) => [
    String(number),
    formatTime(savedAt),
    name,
    number === current ? "current" : isDiscarded ? "set aside" : "",
    changes.join(", "),
  ]);
  if (rows.length > 0) printTable([">Version", "Saved", "Name", "", "Changes"], rows);
  if (isDeleted) print(oneLine(`${id} has been deleted. --restore brings it back.`));
  for (const problem of problems) printNote(oneLine(problem));
}

export default async function versions(text: string | undefined, options: Options): Promise<void> {
  const { name, restore, file, forget } = options;
  const open = (): DiskStore => new DiskStore(options);
  const store = open();
  const actions = [name !== undefined, restore, forget].filter(Boolean).length;
  if (actions > 1) throw new InputError("Choose one of --name, --restore and --forget.");
  if (file !== undefined && !restore) throw new InputError("--file chooses what to restore, so it needs --restore.");
  if (text === undefined) {
    if (actions > 0) throw new InputError("Name the version, as in: rocketthink versions ace@3 --restore");
    return printMods(store);
  }
  const { id, version } = await splitVersion(store, text);
  if (version !== undefined) await openVersion(store, id, version);
  if (actions === 0) return printVersions(store, id);
  if (forget) {
    if (version !== undefined) throw new InputError(`--forget takes a whole deleted mod, and not one version.`);
    await forgetVersions(store, id);
    return print(oneLine(`Deleted every version of ${id}`), "green");
  }
  if (version === undefined && restore && store.isOwn(id))
    throw new InputError(`Name the version to restore, as ${id}@NUMBER. To list them: rocketthink versions ${id}`);
  const listed = (await listVersions(store, id)).versions;
  const last = listed.findLast(({ isDiscarded }) => !isDiscarded) ?? listed.at(-1);
  const wanted = version ?? last?.number;
  if (wanted === undefined) throw new InputError(`${store.get(id).id} has no versions.`);
  if (name !== undefined) {
    const number = await nameVersion(store, id, wanted, name);
    return print(
      oneLine(`${id}@${number} ${name.trim() ? `is now also ${id}@${name.trim()}` : "has no name now"}`),
      "green",
    );
  }
  const path = file?.replaceAll("\\", "/").normalize("NFC");
  for (const note of await retryIfStale(() => restoreVersion(open(), id, wanted, { path }))) print(oneLine(note));
  print(oneLine(`Restored ${path === undefined ? "" : `${path} from `}${id}@${wanted}`), "green");
}
