/**
 * Random numbers that a mod cannot foresee. The key is the SHA-256 of the seed and the stream's name, and the numbers
 * are the ChaCha8 keystream, so no part of one stream gives away the seed, another stream or the rest of its own.
 */
import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { Random } from "./hash.ts";

/** "expand 32-byte k" */
const CONSTANTS = [0x61707865, 0x3320646e, 0x79622d32, 0x6b206574];
const ROUNDS = 8;
const BLOCK_WORDS = 16;
/** ChaCha's input is the four constants, eight words of key, the block's number and three words of nonce. */
const [KEY_AT, BLOCK_AT, NONCE_AT] = [4, 12, 13];

const rotate = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));

function quarterRound(words: Int32Array, i: number, j: number, k: number, l: number): void {
  let a = words[i] as number;
  let b = words[j] as number;
  let c = words[k] as number;
  let d = words[l] as number;
  a = (a + b) | 0;
  d = rotate(d ^ a, 16);
  c = (c + d) | 0;
  b = rotate(b ^ c, 12);
  a = (a + b) | 0;
  d = rotate(d ^ a, 8);
  c = (c + d) | 0;
  words[i] = a;
  words[j] = rotate(b ^ c, 7);
  words[k] = c;
  words[l] = d;
}

/** ChaCha's block function. */
export function chacha(input: Int32Array, block: Int32Array, rounds: number): void {
  block.set(input);
  for (let round = 0; round < rounds; round += 2) {
    for (let at = 0; at < 4; at++) quarterRound(block, at, 4 + at, 8 + at, 12 + at);
    for (let at = 0; at < 4; at++) quarterRound(block, at, 4 + ((at + 1) & 3), 8 + ((at + 2) & 3), 12 + ((at + 3) & 3));
  }
  for (let at = 0; at < BLOCK_WORDS; at++) block[at] = (block[at] as number) + (input[at] as number);
}

/** Its `counter` is the number of words that have been drawn. */
export class KeyedRandom extends Random {
  private readonly input = new Int32Array(BLOCK_WORDS);
  private readonly block = new Int32Array(BLOCK_WORDS);
  /** The number of the block that `block` holds, or −1. */
  private blockNumber = -1;

  constructor(seed: number, name: string) {
    super(0, "");
    this.counter = 0;
    const key = new DataView(sha256(utf8ToBytes(`${seed} ${name}`)).buffer);
    this.input.set(CONSTANTS);
    for (let at = KEY_AT; at < BLOCK_AT; at++) this.input[at] = key.getInt32(4 * (at - KEY_AT), true);
  }

  override seek(first: number, second: number, third: number): void {
    this.input[NONCE_AT] = first;
    this.input[NONCE_AT + 1] = second;
    this.input[NONCE_AT + 2] = third;
    this.counter = 0;
    this.blockNumber = -1;
  }

  override next(): number {
    const wanted = Math.floor(this.counter / BLOCK_WORDS);
    if (wanted !== this.blockNumber) {
      this.input[BLOCK_AT] = this.blockNumber = wanted;
      chacha(this.input, this.block, ROUNDS);
    }
    return ((this.block[this.counter++ % BLOCK_WORDS] as number) >>> 0) / 0x1_0000_0000;
  }
}
