import { expect, test } from "vitest";
import { actionOf, sideEffectOf } from "../../../game/client/input/bindings.ts";

test.each([
  ["KeyX", ""],
  ["ShiftLeft", ""],
  ["KeyE", 'E was for "Gun", which is now on Space.'],
  ["ArrowUp", 'Up was for "Move up", which is now on W.'],
  ["Digit2", "2 no longer chooses mod 2. The wheel and the mod bar still do."],
  ["AltRight", expect.stringContaining("Choose another key")],
])("binding the dash to %s says what else happens", (code, expected) => {
  expect(sideEffectOf({}, "dash", code)).toEqual(expected);
});

test("a stored binding to Ctrl, which could never work, gives way to the default", () => {
  expect(actionOf({ dash: "ControlLeft" }, "Space")).toBe("dash");
});

test("stored bindings keep their keys, and the trigger and the flare take spare ones", () => {
  const stored = { scores: "KeyR", mute: "KeyC", pause: "KeyT" };
  expect(["KeyR", "KeyC", "KeyV", "KeyX"].map((code) => actionOf(stored, code))).toEqual([
    "scores",
    "mute",
    "trigger",
    "flare",
  ]);
});
