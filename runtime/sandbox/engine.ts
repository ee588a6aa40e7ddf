/** Boots QuickJS with the bindings and the prelude. Every sandbox starts as a copy of the resulting memory. */

import { preludeSource } from "virtual:sandbox-build";
import * as sdk from "../../sdk/index.ts";
import { INTERNED, SHARED_BUFFER_BYTES } from "../bindings/constants.ts";
import type { BindingsBoot } from "../bindings/host.ts";
import { OBJECT_TYPES } from "../bindings/objects.ts";
import { BINDINGS } from "../bindings/table.ts";
import { VIEWS } from "../bindings/views.ts";
import { assert } from "../common/assert.ts";
import { keysOf, recordFrom } from "../common/records.ts";
import { SDK_MODULE } from "../loader/imports.ts";
import {
  compileQuickJs,
  type Handle,
  InstancePool,
  NO_HOST,
  type PooledInstance,
  type QuickJsApi,
  type Template,
  Thrown,
} from "../quickjs/index.ts";
import type * as preludeModule from "./prelude/main.ts";

const PRELUDE_MODULE = "rocketthink/prelude";
/** About as many vectors as one hook has alive at once. */
const VEC_POOL_SIZE = 32;

const PRELUDE_FUNCTIONS = [
  "adopt",
  "sectionOf",
  "describeSection",
  "createMemory",
  "copyState",
  "parseParams",
  "readSetting",
  "readError",
  "inspect",
  "makeObject",
  "makePrimitive",
  "makeProperty",
  "makeEntry",
] satisfies (keyof typeof preludeModule)[];

interface Boot extends BindingsBoot {
  readonly prelude: Readonly<Record<(typeof PRELUDE_FUNCTIONS)[number], Handle>>;
  /** The prelude's cache of the world's lists. */
  readonly worldLists: Handle;
}

export type Engine = InstancePool<Boot>;
/** The wasm instance that a sandbox is running in. */
export type QuickJs = PooledInstance<Boot>;

function loadPrelude(api: QuickJsApi, source: string): Boot {
  const link = api.newObject();
  const [sharedBuffer, sharedBufferAddress] = api.newSharedBuffer(SHARED_BUFFER_BYTES);
  const viewFields = recordFrom(keysOf(VIEWS), (name) => Object.keys(VIEWS[name]));
  api.set(link, "sharedBuffer", sharedBuffer);
  api.set(link, "viewFields", api.newText(JSON.stringify(viewFields)));
  api.set(api.globalObject(), "hostLink", link);
  const functions = BINDINGS.map(({ group, name }, id) => {
    const hostFunction = api.newHostFunction(id);
    if (!api.isObject(api.get(link, group))) api.set(link, group, api.newObject());
    api.set(api.get(link, group), name, hostFunction);
    return hostFunction;
  });

  const exports = api.evalModule(PRELUDE_MODULE, source) as Handle;
  api.evalModule(SDK_MODULE, `export { ${Object.keys(sdk).sort()} } from "${PRELUDE_MODULE}";`);
  const exported = (name: keyof typeof preludeModule): Handle => api.get(exports, name);
  const templateOf = (fields: readonly string[], poolSize: number): Template =>
    api.createTemplate(api.keep(api.call(exported("createTemplate"), JSON.stringify(fields))), poolSize);
  return {
    sharedBufferAddress,
    prelude: recordFrom(PRELUDE_FUNCTIONS, (name) => api.keep(exported(name))),
    views: recordFrom(keysOf(VIEWS), (name) => api.keep(exported(name))),
    worldLists: api.keep(exported("worldLists")),
    noNoise: api.keep(exported("noNoise")),
    fallbacks: BINDINGS.map(({ name, isFastPath }, id) => {
      const fallback = api.keep(api.call(exported("fallbackOf"), functions[id] as Handle));
      assert(api.isObject(fallback) === isFastPath, `${name} must have a fallback exactly if it is a fast path`);
      return fallback;
    }),
    atoms: recordFrom(INTERNED, (_, index) => api.keyOf(exported("interned"), index)),
    strings: recordFrom(INTERNED, (text) => api.keep(api.get(exported("interned"), text))),
    objectTemplates: OBJECT_TYPES.map(({ fields, poolSize }) => templateOf(fields, poolSize)),
    templates: {
      vec: api.createTemplate(exported("vecTemplate"), VEC_POOL_SIZE),
      array: api.createTemplate(exported("arrayTemplate"), 1),
      plainObject: templateOf([], 1),
    },
  };
}

export async function createEngine(source = preludeSource): Promise<Engine> {
  return new InstancePool(await compileQuickJs(), (api) => {
    api.setHost({ ...NO_HOST, resolveImport: (_importer, specifier) => specifier });
    try {
      const boot = loadPrelude(api, source);
      api.releaseTemporaries();
      return boot;
    } catch (error) {
      if (!(error instanceof Thrown)) throw error;
      throw new Error(`The sandbox's prelude did not start: ${api.readText(api.get(error.value, "message"))}`);
    }
  });
}

let shared: Promise<Engine> | undefined;

/** Returns this thread's engine, booting it on the first call. */
export function loadEngine(): Promise<Engine> {
  shared ??= createEngine();
  return shared;
}
