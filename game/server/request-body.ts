import type { IncomingMessage } from "node:http";
import type * as v from "valibot";
import { CappedBuffer, decodeText, InputError, inMiB, MAX_PACK_BYTES, parseFields, parseJsonFile } from "#runtime";

export async function bodyOf(request: IncomingMessage): Promise<Uint8Array<ArrayBuffer>> {
  const body = new CappedBuffer(
    MAX_PACK_BYTES,
    new InputError(`The file is over the limit of ${inMiB(MAX_PACK_BYTES)}.`),
  );
  for await (const chunk of request) body.write(chunk);
  return body.bytes();
}

export async function jsonOf<Schema extends v.GenericSchema>(
  request: IncomingMessage,
  schema: Schema,
): Promise<v.InferOutput<Schema>> {
  return parseJsonFile("The request", decodeText(await bodyOf(request)), (json) => parseFields(schema, json));
}
