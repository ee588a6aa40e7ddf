/** QuickJS's messages are terse. These add what a mod's author most likely needs to hear. */

const HINTS: readonly (readonly [message: RegExp, hint: string])[] = [
  [/^TypeError: not a function$/, "Is a name on this line misspelt? `rocketthink check` can say which."],
  [
    /^TypeError: no setter for property$/,
    "`rocket` and `world` are read-only: give a command, such as rocket.steerTo.",
  ],
  [
    /^TypeError: '.*' is read-only$/,
    "Constants, vectors, contacts, params and the world's lists cannot be changed: make a new one.",
  ],
  [
    /^ReferenceError: '?(Date|performance|setTimeout|setInterval)'? is not defined$/,
    "A mod has no clock: use world.time or rocket.age.",
  ],
];

export function withHint(message: string): string {
  const hint = HINTS.find(([pattern]) => pattern.test(message))?.[1];
  return hint ? `${message}. ${hint}` : message;
}
