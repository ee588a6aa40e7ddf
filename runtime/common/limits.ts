/** Every limit that the runtime puts on a mod. `docs/sandbox.md` gives the same values to users. */

const KIB = 1024;
export const MIB = KIB * KIB;

export const inMiB = (bytes: number): string => `${bytes / MIB} MiB`;

/** The SDK version that mods name in `mod.json`. */
export const API_VERSION = 1;

export interface BudgetRules {
  /** What each mod earns every tick. */
  readonly opsPerTick: number;
  /** The most that one hook may spend for one rocket. */
  readonly opsPerCall: number;
}

export const DEFAULT_BUDGET: BudgetRules = { opsPerTick: 250_000, opsPerCall: 1_000_000 };

/** The meter is a signed 32-bit counter. */
export const MAX_OPS = 1_000_000_000;
/** Copying this much takes about as long as a bytecode. It must be a power of two. */
export const BYTES_PER_OP = 64;
/** Room for an interrupted call to unwind. A built-in that is still running after this is trapped. */
export const TRAP_MARGIN_OPS = 150_000;
/** A balance holds at most this many ticks' earnings: enough for an uneven load, too little for a long stall. */
export const SAVINGS_TICKS = 2;
/** Parsing a mod and running its top level. */
export const LOAD_OPS = 6_000_000;
/** Writing state out of the old version, and as much again for reading it into the new. */
export const MIGRATION_OPS = 5_000_000;
/** Reading an error, an airframe or a `state` for display, any of which can run the mod's getters. */
export const INTROSPECTION_OPS = 200_000;
/** Collecting or freeing a full heap of the smallest objects fits in this. */
export const OVERHEAD_OPS = 40_000_000;

/** Overhead is repaid from earnings that overflow a mod's balance. Only debt beyond this comes off the balance. */
export const OVERHEAD_CREDIT_OPS = 3_000_000;

export const QUARANTINE_OVERRUNS = 3;
export const QUARANTINE_WINDOW_SECONDS = 10;

/** The least linear memory that this build of QuickJS starts in. What its statics and stack leave is the heap. */
export const MEMORY_BYTES = 16 * MIB;
/** A larger stack would let a deeply nested JSON text or regex overflow the host's own stack in a browser worker. */
export const STACK_BYTES = 16 * KIB;
/** Chromium allows about 124 WebAssembly memories. Sandboxes beyond this many are parked as plain bytes. */
export const MAX_WASM_INSTANCES = 48;

/** All of a mod's code. It bounds what reading and compiling a mod costs the host. */
export const MAX_SOURCE_BYTES = 1 * MIB;
export const MAX_SOURCE_FILES = 200;
/** Some TypeScript takes the parser exponential time. Ordinary code at the size limit takes about a second. */
export const COMPILE_TIMEOUT_MS = 5000;
export const COMPILE_TIMEOUT_MESSAGE = `Stripping the types took over ${COMPILE_TIMEOUT_MS / 1000} s. Is something nested very deeply?`;
/** A mod's params and presets, written as JSON. */
export const MAX_DESCRIPTION_LENGTH = 64 * KIB;

export const MAX_MESSAGE_LENGTH = 1000;
/** A mod may log this many lines at once, and earns them back at the rate below. */
export const LOG_BURST_LINES = 1000;
export const LOG_LINES_PER_TICK = 5;
/** How many faults in different places are kept. Further faults are counted together. */
export const MAX_DISTINCT_FAULTS = 50;

/** A shape costs one point for each pair of numbers in it, and a text 20 more. */
export const DRAW_POINTS_PER_CALL = 1000;
export const DRAW_POINTS_PER_MOD = 10_000;
export const MAX_LABEL_LENGTH = 80;
export const PLOTS_PER_ROCKET = 8;
