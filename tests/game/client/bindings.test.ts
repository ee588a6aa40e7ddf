import { expect, test } from "vitest";
import { actionOf, sideEffectOf } from "../../../game/client/state/bindings.ts";

test.each([
  ["KeyX", ""],
  ["ShiftLeft", ""],
  ["KeyE", 'E was for "Gun", which is now on Space.'],
  ["ArrowUp", 'Up was for "Move up", which is now on W.'],
  ["Digit2", "2 no longer chooses mod 2. The wheel and the mod bar still do."],
  ["F4", "F4 moves between the game and the code. Choose another key."],
  ["Unidentified", "The browser does not say which key that is. Choose another key."],
  ["AltRight", expect.stringContaining("Choose another key")],
])("binding the dash to %s says what else happens", (code, expected) => {
  expect(sideEffectOf({}, "dash", code)).toEqual(expected);
});

test.each(["ControlLeft", "F4", "Escape"])(
  "a stored binding to %s gives way to the default, or a spare key",
  (code) => {
    expect([actionOf({ dash: code }, code), actionOf({ dash: code }, "Space")]).toEqual([undefined, "dash"]);
    expect(["Space", "KeyT"].map((key) => actionOf({ dash: code, gun: "Space" }, key))).toEqual(["gun", "dash"]);
  },
);

test("stored bindings keep their keys, and the trigger and the flare take spare ones", () => {
  const stored = { scores: "KeyR", mute: "KeyC", pause: "KeyT" };
  expect(["KeyR", "KeyC", "KeyV", "KeyX"].map((code) => actionOf(stored, code))).toEqual([
    "scores",
    "mute",
    "trigger",
    "flare",
  ]);
});
