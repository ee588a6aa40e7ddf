const bits = new DataView(new ArrayBuffer(8));

function avalanche(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  const twice = Math.imul(once ^ (once >>> 15), 0x846ca68b);
  return twice ^ (twice >>> 16);
}

/** An incremental 64-bit hash, the same on every computer. It detects change, and is not cryptographic. */
export class Hash {
  private low = 1;
  private high = 2;

  word(word: number): this {
    this.low = (avalanche(this.low ^ word) + this.high) | 0;
    this.high = avalanche((this.high + word + 0x9e3779b9) | 0) ^ this.low;
    return this;
  }

  words(words: Int32Array): this {
    for (const word of words) this.word(word);
    return this;
  }

  number(value: number): this {
    bits.setFloat64(0, value);
    return this.word(bits.getInt32(0)).word(bits.getInt32(4));
  }

  text(text: string): this {
    for (let index = 0; index < text.length; index++) this.word(text.charCodeAt(index));
    return this.word(text.length);
  }

  save(): [low: number, high: number] {
    return [this.low, this.high];
  }

  restore([low, high]: readonly [number, number]): void {
    this.low = low;
    this.high = high;
  }

  toWord(): number {
    return this.low >>> 0;
  }

  toString(): string {
    return [this.high, this.low].map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
  }
}

/** A seeded stream of random numbers. Streams with different names are independent. It is quick, and easy to predict. */
export class Random {
  /** The generator's whole state. Copy it to continue another generator's sequence. */
  counter: number;

  constructor(
    private readonly seed: number,
    name: string,
  ) {
    this.counter = new Hash().number(seed).text(name).toWord();
  }

  /** Jumps to the place that the seed and these three words name, so that a draw need not depend on those before it. */
  seek(first: number, second: number, third: number): void {
    this.counter = new Hash().number(this.seed).word(first).word(second).word(third).toWord();
  }

  /** Returns a number that is at least 0 and less than 1. */
  next(): number {
    this.counter = (this.counter + 0x9e3779b9) | 0;
    return (avalanche(this.counter) >>> 0) / 0x1_0000_0000;
  }

  /** Nearly normal, with a mean of 0 and a standard deviation of 1. It is a sum of six draws, so within ±4.3. */
  normal(): number {
    let sum = -3;
    for (let draw = 0; draw < 6; draw++) sum += this.next();
    return sum * Math.SQRT2;
  }

  between(min: number, max: number): number {
    return min + (max - min) * this.next();
  }
}
