/** Which names are safe on Linux, macOS and Windows alike. */

const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)/i;
const MAX_NAME_BYTES = 200;

/** Returns the reason why some operating system would reject this file or folder name, or undefined if none would. */
export function whyUnportable(name: string): string | undefined {
  if (name === "" || name === "." || name === "..") return "is not a name";
  if (/[<>:"/\\|?*\p{Cc}]/u.test(name))
    return 'has a character that Windows forbids (one of < > : " / \\ | ? * or a control character)';
  if (/[. ]$/.test(name)) return "ends in a dot or a space, which Windows drops";
  if (RESERVED_ON_WINDOWS.test(name)) return "is reserved on Windows";
  return new TextEncoder().encode(name).length > MAX_NAME_BYTES ? `is longer than ${MAX_NAME_BYTES} bytes` : undefined;
}

/** Names with the same key are one file on macOS or Windows. */
export function caseKey(name: string): string {
  return name.normalize("NFC").toUpperCase().toLowerCase();
}

/** Dropbox, Nextcloud and Syncthing say so in the name. iCloud, Google Drive and OneDrive add a number or a computer. */
export function isConflictCopy(path: string, others: ReadonlyMap<string, unknown>): boolean {
  const original = path.replace(/( \d+| ?\(\d+\)|-(DESKTOP|LAPTOP)-\w+)(?=\.\w+$)/, "");
  return /conflicted copy|\.sync-conflict-|\(conflict/i.test(path) || (original !== path && others.has(original));
}

/** Junk files are dotfiles, `node_modules`, and the temporary files of editors, archivers and file managers. */
export function isJunk(name: string): boolean {
  return /^[.#]|^~\$|~$|___jb_\w+___$|\.(sw[a-p]|tmp|bak|orig|rej)$|^(node_modules|__MACOSX|Thumbs\.db|desktop\.ini|Icon\r|4913)$/i.test(
    name,
  );
}
