import { InputError } from "#runtime";

/**
 * Downloads one of an exported site's files. The host is always asked whether a cached copy is current, since a site's
 * files are replaced together and have to agree.
 * @param root The site's address, which a worker does not know.
 */
export async function fetchSiteFile(path: string, root = location.href): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(new URL(path, root), { cache: "no-cache" }).catch(() => undefined);
  const body = response?.ok && (await response.arrayBuffer().catch(() => undefined));
  if (body) return new Uint8Array(body);
  throw new InputError(
    response?.status === 404
      ? `${path} is missing from this site. Its author has to upload the whole exported folder.`
      : `${path} could not be downloaded. Check your connection, and reload the page.`,
  );
}
