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
