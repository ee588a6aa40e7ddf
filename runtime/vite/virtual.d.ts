/** Made by `plugin.ts`. */
declare module "virtual:rocketthink-mods" {
  type Messages = import("./messages.ts").Messages;

  export const mods: import("../loader/mod.ts").CompiledMod[];
  /** That module's `import.meta.hot`, which a build leaves undefined. */
  export const hot:
    | {
        send<Name extends keyof Messages>(name: Name, data: Messages[Name]): void;
        on<Name extends keyof Messages>(name: Name, listener: (data: Messages[Name]) => void): void;
      }
    | undefined;
}
