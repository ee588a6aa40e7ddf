/** A shared link: a game's address, then `#pack=`, then an ordinary pack in base64url. */

import { fromBase64url, toBase64url } from "@exodus/bytes/base64.js";
import { InputError, isZip, MIB } from "#runtime";

/** Some programs escape the equals sign. */
const MARK = /#pack(?:=|%3D)/i;
/** Longer links are not made, because chat programs and some browsers would cut them. */
export const MAX_SHARED_LINK_LENGTH = 32_000;
/** The longest address that Chromium opens. */
const MAX_LINK_LENGTH = 2 * MIB;

export const DAMAGED_LINK =
  "This link is cut short or damaged, as happens when a program limits a message's length. Ask for the whole link, or for the pack as a zip.";

export const hasPackLink = (text: string): boolean => MARK.test(text);

export const linkTo = (address: string, zip: Uint8Array): string => `${address}#pack=${toBase64url(zip)}`;

/** The number of characters at which mail programs wrap a line, or fewer. A shorter line is the link's last. */
const WRAPPED_LINE = 60;

/** Returns the zip in a link. The link may stand among other text, and may be wrapped over several lines. */
export function zipInLink(text: string): Uint8Array<ArrayBuffer> {
  if (text.length > MAX_LINK_LENGTH)
    throw new InputError(`The link is over the limit of ${MAX_LINK_LENGTH} characters.`);
  const lines = (text.split(MARK)[1] ?? "").split(/[ \t]*\r?\n[> \t]*/);
  const last = lines.findIndex((line, index) => /[^\w-]/.test(line) || (index > 0 && line.length < WRAPPED_LINE));
  const [encoded = ""] = /^[\w-]*/.exec(lines.slice(0, last < 0 ? undefined : last + 1).join("")) ?? [];
  // Whole groups of four characters always decode, so the last group is filled up with zero bits.
  const bytes = fromBase64url(encoded.padEnd(4 * Math.ceil(encoded.length / 4), "A"));
  const zip = bytes.slice(0, Math.floor((encoded.length * 3) / 4));
  if (!isZip(zip)) throw new InputError(DAMAGED_LINK);
  return zip;
}
