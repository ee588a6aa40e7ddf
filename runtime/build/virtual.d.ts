/** Made by `runtime/build/sandbox-plugin.ts`. */
declare module "virtual:sandbox-build" {
  /** The metered QuickJS. */
  export const wasmBase64: string;
  /** The minified name of each C function that it exports. */
  export const exportNames: Record<string, string>;
  /** `guest/kernel.ts` and the SDK as one module. */
  export const kernelSource: string;
}
