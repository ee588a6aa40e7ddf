import { basename } from "node:path";
import { InputError } from "../../../runtime/common/errors.ts";
import { brokenLinks } from "../../../runtime/loader/link.ts";
import { listMods, readMod } from "../../../runtime/node/read-mods.ts";
import { displayPath, ModsFolder, type ModsOption } from "../../server/disk-store.ts";
import { withFile } from "../../server/files.ts";
import { planEviction, uninstall } from "../../server/install.ts";
import { SHIPPED_MODS } from "../../server/package.ts";
import { keptCopies } from "../../store/install.ts";
import { EXIT, type ExitStatus } from "../exit.ts";
import { oneLine, print } from "../terminal.ts";

export default function remove(names: string[], options: ModsOption & { force?: boolean }): ExitStatus {
  const folder = new ModsFolder(options);
  const before = folder.unlinked();
  const after = new Map(before);
  const underneath = folder.folders.length > 1 ? listMods(SHIPPED_MODS) : undefined;
  const evictions = new Map(
    names.map((name) => {
      const listing = folder.listing(name);
      const { id } = listing;
      if (folder.isShipped(id))
        throw new InputError(
          `${id} is shipped with the game, and cannot be removed. You can turn it off on the game's mods screen.`,
        );
      const shipped = underneath?.get(id);
      if (shipped) after.set(id, readMod(shipped));
      else after.delete(id);
      return [id, planEviction(folder.path, basename(listing.location), listing)];
    }),
  );

  const [broken] = brokenLinks(before, after);
  if (broken)
    throw new InputError(
      `Nothing was removed, since it would break another mod: ${broken.replace(/, which is not installed\.$/, ".")} Remove both together, or neither.`,
    );
  const objection = [...evictions.values()].find((eviction) => eviction.objection)?.objection;
  if (objection && !options.force)
    throw new InputError(`Nothing was removed: ${objection}. --force removes it anyway, and keeps a copy.`);
  withFile(displayPath(folder.path), () => uninstall(folder.path, evictions));
  for (const line of keptCopies(folder, [...evictions.values()])) print(oneLine(line));
  print(oneLine(`Removed ${[...evictions.keys()].join(", ")}`), "green");
  return EXIT.fine;
}
