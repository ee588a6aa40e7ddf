/** Every limit that the runtime puts on a mod. `docs/sandbox.md` gives the same values to users. */

const KIB = 1024;
export const MIB = KIB * KIB;

export const inMiB = (bytes: number): string => `${bytes / MIB} MiB`;

/** The SDK version that mods name in `mod.json`. */
export const API_VERSION = 1;

export interface BudgetRules {
  /** The ops that are added to each mod's balance every tick. */
  readonly opsPerTick: number;
  /** The most ops that one hook may spend for one rocket. */
  readonly opsPerCall: number;
}

export const DEFAULT_BUDGET: BudgetRules = { opsPerTick: 250_000, opsPerCall: 1_000_000 };

/** The meter is a signed 32-bit counter. */
export const MAX_OPS = 1_000_000_000;
/** Copying this many bytes takes about as long as running one bytecode. The value must be a power of two. */
export const BYTES_PER_OP = 64;
/** Extra ops in which an interrupted call can unwind. A built-in that runs past them is stopped by a wasm trap. */
export const TRAP_MARGIN_OPS = 150_000;
/** A balance holds at most this many ticks' earnings: enough for an uneven load, too little for a long stall. */
export const SAVINGS_TICKS = 2;
/** The op limit for parsing a mod and running its top level. */
export const LOAD_OPS = 6_000_000;
/** Parsing takes about 20 ops a character, so the limit grows by steps with the code, up to one mod's worth of it. */
export const LOAD_STEP = { characters: 25_000, ops: 1_000_000 } as const;
/** The op limit for rebuilding `state` and `shared` in a new version. It is twice what a full heap of them takes. */
export const MIGRATION_OPS = 60_000_000;
/** The op limit for reading an error, an airframe or a `state` for display, which can all run the mod's getters. */
export const INTROSPECTION_OPS = 200_000;
/** The op limit for work outside hooks. It is enough to collect or free a full heap of the smallest objects. */
export const OVERHEAD_OPS = 40_000_000;

/** Overhead is repaid from earnings that overflow a mod's balance. Only debt beyond this comes off the balance. */
export const OVERHEAD_CREDIT_OPS = 3_000_000;

/** The most fragments that `rocket.split` can ask a game for. */
export const MAX_FRAGMENTS = 1000;

/** For one call of `rocket.predict`: how many sequences, and the commands and seconds in each. */
export const MAX_PREDICTION = { sequences: 4096, commands: 256, seconds: 30 } as const;

export const QUARANTINE_OVERRUNS = 3;
export const QUARANTINE_WINDOW_SECONDS = 10;

/** The least linear memory that this build of QuickJS starts in. The heap is what its static data and stack leave. */
export const MEMORY_BYTES = 16 * MIB;
/** How much of that a mod can fill, as `isolation.test.ts` measures it. QuickJS and the prelude take the rest. */
export const MOD_MEMORY_BYTES = 10.5 * MIB;
/**
 * The host's stack must hold several times this much. Under `node --stack-size`, each kind of recursion in
 * `tests/cases/recursions.ts` needs at most 260 kB of the host's stack, where Node has 984 kB.
 */
export const STACK_BYTES = 96 * KIB;
/** How far past its limit the stack may grow, in code that never checks it, before a trap. */
export const STACK_MARGIN_BYTES = 16 * KIB;
/** Chromium allows about 124 WebAssembly memories. Sandboxes beyond this many are parked as plain bytes. */
export const MAX_WASM_INSTANCES = 48;

/** The limit on all of a mod's code together. It bounds the host's cost of reading and compiling a mod. */
export const MAX_SOURCE_BYTES = 1 * MIB;
export const MAX_SOURCE_FILES = 200;
/** Some TypeScript takes the parser exponential time. Ordinary code at the size limit takes about a second. */
export const COMPILE_TIMEOUT_MS = 5000;
export const COMPILE_TIMEOUT_MESSAGE = `Stripping the types took over ${COMPILE_TIMEOUT_MS / 1000} s. Is something nested very deeply?`;
/** For all of a mod's compiled functions together. `steps` counts syntax nodes, again wherever they are inlined. */
export const MAX_COMPILED = {
  characters: 100_000,
  lines: 5000,
  functions: 256,
  constants: 256,
  steps: 100_000,
  bytes: 2 * MIB,
} as const;
/**
 * For one compiled function. `parts` bounds the numbers in its parameters and in any one value, and the last two what
 * it holds at once.
 */
export const MAX_IN_COMPILED = { nesting: 200, parts: 128, locals: 5000, arrays: 128 } as const;
/** How much of the host's stack the recursion of compiled functions may take, on top of what QuickJS takes. */
export const COMPILED_STACK_BYTES = 192 * KIB;
/** The limit on the length of a mod's params and presets, written as JSON. */
export const MAX_DESCRIPTION_LENGTH = 64 * KIB;

export const MAX_MESSAGE_LENGTH = 1000;
/** A mod may log this many lines at once, and earns them back at the rate below. */
export const LOG_BURST_LINES = 1000;
export const LOG_LINES_PER_TICK = 5;
/** How many faults in different places are kept. Further faults are counted together. */
export const MAX_DISTINCT_FAULTS = 50;

/** A shape costs one point for each pair of numbers in it. A text label costs 20 points more. */
export const DRAW_POINTS_PER_CALL = 1000;
export const DRAW_POINTS_PER_MOD = 10_000;
export const MAX_LABEL_LENGTH = 80;
export const PLOTS_PER_SUBJECT = 8;
