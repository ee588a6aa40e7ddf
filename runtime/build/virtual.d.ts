/** Made by `sandbox-plugin.ts`. */
declare module "virtual:sandbox-build" {
  /** The metered QuickJS. */
  export const deflatedWasmBase64: string;
  /** The name under which that module exports each C function. */
  export const exportNames: Record<string, string>;
  /** `sandbox/prelude/main.ts` and the SDK, bundled as one module. */
  export const preludeSource: string;
}
