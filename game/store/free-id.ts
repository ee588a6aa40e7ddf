/** Returns the id, or else the id with the lowest number from 2 after it that makes it free. */
export function firstFreeId(id: string, isFree: (candidate: string) => boolean): string {
  for (let copy = 1; ; copy++) {
    const candidate = copy === 1 ? id : `${id}-${copy}`;
    if (isFree(candidate)) return candidate;
  }
}
