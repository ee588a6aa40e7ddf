/** Made by `editor-plugin.ts`. */
declare module "virtual:editor-data" {
  /** The declarations of the SDK and of the sandbox's standard library, each keyed by file name. */
  export const sdkTypes: Record<string, string>;
  export const standardTypes: Record<string, string>;
  export const schemas: Record<"mod" | "map" | "scenario", object>;
}
