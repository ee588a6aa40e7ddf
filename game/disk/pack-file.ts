import { basename } from "node:path";
import { describeProblem, InputError, inFile, MAX_PACK_BYTES, type Pack, readPack } from "#runtime";
import { readBytes } from "./files.ts";

export function readPackFile(file: string): Promise<Pack> {
  return readPack(readBytes(file, MAX_PACK_BYTES), basename(file)).catch((error: unknown) => {
    throw error instanceof InputError ? new InputError(describeProblem(error), inFile(file)) : error;
  });
}
