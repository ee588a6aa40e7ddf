import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeControl, encodeControl } from "../../../game/net/control-codec.ts";
import { fromInputFrame, MAX_AIM, MAX_AXIS, NO_INPUT_FRAME, toInputFrame } from "../../../game/net/input-frame.ts";
import { ProtocolError } from "../../../game/net/protocol.ts";
import { InputQueue } from "../../../game/net/server/input-queue.ts";
import { chooseName } from "../../../game/net/server/names.ts";
import { InputCodec, TickCodec } from "../../../game/net/tick-codec.ts";
import { BUTTONS, NO_INPUT } from "../../../game/sim/setup.ts";
import { shipped } from "../../support/fly.ts";

const check = (...args) => fc.assert(fc.property(...args), { seed: 5, numRuns: 300 });
const within = (most) => fc.oneof(fc.constant(0), fc.integer({ min: -most, max: most }));
const [move, aim] = [within(MAX_AXIS), within(MAX_AIM)];
const row = fc.record({
  moveX: move,
  moveY: move,
  aimX: aim,
  aimY: aim,
  buttons: fc.nat((1 << BUTTONS.length) - 1),
  mod: fc.nat(300),
});

test("a guest's input frames arrive as they were sent", () => {
  check(fc.array(fc.array(row, { maxLength: 4 })), (messages) => {
    const [sender, receiver] = [new InputCodec(), new InputCodec()];
    expect(messages.map((rows) => receiver.decode(sender.encode(rows)))).toEqual(messages);
  });
});

test("the host's ticks arrive as they were sent", () => {
  const tick = fc.record({
    rows: fc.array(fc.option(row), { maxLength: 8 }),
    checksum: fc.option(
      fc.nat(2 ** 31 - 1).map((half) => 2 * half + 1),
      { nil: undefined },
    ),
    used: fc.nat(2000),
  });
  check(fc.array(fc.array(tick, { maxLength: 4 })), (drafts) => {
    let acked = 0;
    const finish = ({ rows, checksum, used }) => {
      acked += used;
      return { moves: [...rows.entries()].filter(([, given]) => given), checksum, acked };
    };
    const messages = drafts.map((ticks) => ticks.map(finish));
    const [sender, receiver] = [new TickCodec(), new TickCodec()];
    expect(messages.map((ticks) => receiver.decode(sender.encode(ticks)))).toEqual(messages);
  });
});

test("any bytes at all are either refused, or input that a page could have made", () => {
  const outcomes = new Set();
  const modIds = Array.from({ length: 256 }, (_, index) => String(index));
  check(fc.array(fc.oneof(fc.nat(63), fc.nat(255)), { maxLength: 12 }), (bytes) => {
    try {
      for (const decoded of new InputCodec().decode(Uint8Array.from(bytes))) {
        expect({ ...toInputFrame(fromInputFrame(decoded, modIds), modIds), mod: decoded.mod }).toEqual(decoded);
        outcomes.add("read");
      }
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      outcomes.add("refused");
    }
  });
  expect(outcomes.size).toBe(2);
});

test("controls that are out of range, or name no mod of the match, still make a valid input frame", () => {
  const input = { ...NO_INPUT, moveX: 1.5, moveY: Number.NaN, aimX: -1e30, aimY: -0.2, mod: "gone" };
  expect(toInputFrame(input, [""])).toEqual({ ...NO_INPUT_FRAME, moveX: MAX_AXIS, aimX: -MAX_AIM });
});

test("a control message keeps every value and the order of keys, and no text can pass for a mod or for bytes", () => {
  const { quake3 } = shipped;
  const tricky = fc.constantFrom(
    "~mabc",
    "~b4",
    "~nNaN",
    "~t",
    "~",
    "\ud800",
    "\ufeff".padEnd(99, "\ud800"),
    "\ufeffé",
  );
  const leaf = fc.oneof(fc.double(), fc.string(), tricky, fc.uint8Array(), fc.constant(quake3), fc.constant(null));
  check(fc.array(fc.dictionary(fc.oneof(tricky, fc.string()), leaf, { noNullPrototype: true })), (message) => {
    const bytes = encodeControl(message, (value) => (value === quake3 ? "abc" : undefined));
    const decoded = decodeControl(bytes, (digest) => ({ abc: quake3 })[digest]);
    expect(decoded).toStrictEqual(message);
    expect(decoded.map(Object.keys)).toEqual(message.map(Object.keys));
  });
});

test("one input frame is used per tick, a skipped frame keeps its click, and silence stops the player", () => {
  const queue = new InputQueue();
  const running = { ...NO_INPUT_FRAME, moveX: MAX_AXIS };
  queue.push([running, running, running]);
  expect([queue.next(), queue.acked]).toEqual([running, 1]);
  queue.push([{ ...running, buttons: 1 }, ...Array(200).fill(running)]);
  expect([queue.next().buttons, queue.next().buttons, queue.acked]).toEqual([1, 0, 201]);
  const afterwards = Array.from({ length: 40 }, () => queue.next().moveX);
  expect([afterwards[20], afterwards[39]]).toEqual([MAX_AXIS, 0]);
});

test("a jitter buffer that has grown shrinks again when the connection is steady", () => {
  const queue = new InputQueue();
  queue.push(Array(25).fill(NO_INPUT_FRAME));
  for (let tick = 0; tick < 800; tick++) {
    if (tick % 4 === 0) queue.push(Array(4).fill(NO_INPUT_FRAME));
    queue.next();
  }
  expect(825 - queue.acked).toBe(1);
});

test.each([
  ["  Ann \n Lee ", "Ann Lee"],
  ["<b>&amp;", "<b>&amp;"],
  ["\u001b[31mred\u202e\u0000", "[31mred"],
  ["\u200b\u3164", "Guest"],
  ["bo", "bo 3"],
  ["🚀".repeat(30), "🚀".repeat(20)],
  [`x${"\u0353".repeat(30)}`, "x\u0353\u0353"],
])("the name %j becomes %j", (wanted, given) => {
  expect(chooseName(wanted, ["Bo", "Bo 2"])).toBe(given);
});
