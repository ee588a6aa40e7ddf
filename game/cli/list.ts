import { loadEngine } from "../../runtime/sandbox/engine.ts";
import { tryLoad } from "../lab/try-load.ts";
import { EXIT, type ExitStatus } from "./exit.ts";
import { printFault } from "./faults.ts";
import { ModsFolder, type ModsOption } from "./mods-folder.ts";
import { print, printJson, printTable } from "./terminal.ts";

/** A broken mod is something to list, and no failure of the listing, so the status is 0. */
export default async function list(options: ModsOption & { json?: boolean }): Promise<ExitStatus> {
  const folder = new ModsFolder(options);
  const engine = await loadEngine();
  const mods = folder.ids.map((id) => {
    const mod = folder.find(id);
    const { version = null, description = "", author = "" } = mod.manifest;
    const { name, status, isLibrary, params, presets, faults } = tryLoad(engine, mod);
    const origin = folder.isShipped(id) ? "shipped" : "local";
    return {
      id,
      name,
      version,
      description,
      author,
      origin,
      status: status === "failed" ? status : "ok",
      library: isLibrary,
      params,
      presets,
      faults,
    };
  });

  if (options.json) {
    await printJson([JSON.stringify({ format: 1, mods })]);
    return EXIT.fine;
  }
  printTable(
    ["Mod", "Version", "Origin", "Status", "Description"],
    mods.map((mod) => [mod.id, mod.version ?? "-", mod.origin, mod.library ? "library" : mod.status, mod.description]),
  );
  for (const fault of mods.flatMap(({ faults }) => faults)) {
    print();
    printFault(fault, folder);
  }
  return EXIT.fine;
}
