export function concat(parts: readonly ArrayLike<number>[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/** Collects a stream's chunks, and throws as soon as they pass the limit. Every size-capped read goes through this. */
export class CappedBuffer {
  size = 0;
  private readonly chunks: Uint8Array[] = [];

  constructor(
    private readonly maxBytes: number,
    private readonly tooBig: Error,
  ) {}

  readonly write = (chunk: Uint8Array): void => {
    this.size += chunk.length;
    if (this.size > this.maxBytes) throw this.tooBig;
    this.chunks.push(chunk);
  };

  bytes(): Uint8Array<ArrayBuffer> {
    return concat(this.chunks);
  }
}
