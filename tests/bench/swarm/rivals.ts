// Other ways to run the law. Each is given a tick's bodies as x and y, and its rockets as x, y and the unit
// vector of the nose. It fills in the direction that each should steer along, or zeros.
import variant from "@jitl/quickjs-wasmfile-release-sync";
import { newQuickJSWASMModuleFromVariant } from "quickjs-emscripten-core";
import { LuaFactory } from "wasmoon";
import { createLaw } from "./law.js";
import jsLaw from "./law.js?raw";
import luaLaw from "./law.lua?raw";

function withWorld(law, walls, steerAll, close = () => {}) {
  for (const { x, y, width, height } of walls) law.addWall(x, y, width, height);
  return {
    tick({ bodies, rockets }, directions) {
      for (let at = 0; at < bodies.length; at += 2) law.setBody(at / 2, bodies[at], bodies[at + 1]);
      steerAll(rockets, directions);
    },
    close,
  };
}

export function inV8(walls) {
  const law = createLaw();
  return withWorld(law, walls, (rockets, directions) => {
    for (let at = 0; at < rockets.length; at += 4) {
      const direction = law.steer(rockets[at], rockets[at + 1], rockets[at + 2], rockets[at + 3]);
      directions[at / 2] = direction ? direction[0] : 0;
      directions[at / 2 + 1] = direction ? direction[1] : 0;
    }
  });
}

/** Unmetered, with its function and keys looked up once, and its answer in an array that is used again. */
export async function throughHandles(walls) {
  const vm = (await newQuickJSWASMModuleFromVariant(variant)).newContext();
  const law = vm.unwrapResult(vm.evalCode(`${jsLaw.replace("export ", "")}; createLaw()`));
  const [steer, setBody, addWall] = ["steer", "setBody", "addWall"].map((name) => vm.getProp(law, name));
  const [first, second] = [vm.newNumber(0), vm.newNumber(1)];
  const call = (fn, numbers) => {
    const handles = numbers.map((number) => vm.newNumber(number));
    const result = vm.unwrapResult(vm.callFunction(fn, vm.undefined, handles));
    for (const handle of handles) handle.dispose();
    return result;
  };
  const read = (array, key) => {
    const handle = vm.getProp(array, key);
    const number = vm.getNumber(handle);
    handle.dispose();
    return number;
  };
  const world = {
    setBody: (...numbers) => call(setBody, numbers).dispose(),
    addWall: (...numbers) => call(addWall, numbers).dispose(),
  };
  return withWorld(world, walls, (rockets, directions) => {
    for (let at = 0; at < rockets.length; at += 4) {
      const direction = call(steer, [rockets[at], rockets[at + 1], rockets[at + 2], rockets[at + 3]]);
      const isNone = vm.sameValue(direction, vm.undefined);
      directions[at / 2] = isNone ? 0 : read(direction, first);
      directions[at / 2 + 1] = isNone ? 0 : read(direction, second);
      direction.dispose();
    }
  });
}

async function startLua(walls, steerAllWith) {
  const lua = await new LuaFactory().createEngine({ enableProxy: false });
  lua.doStringSync(luaLaw);
  const world = { setBody: lua.global.get("setBody"), addWall: lua.global.get("addWall") };
  return withWorld(world, walls, steerAllWith(lua.global), () => lua.global.close());
}

export function luaEach(walls) {
  return startLua(walls, (thread) => (rockets, directions) => {
    for (let at = 0; at < rockets.length; at += 4) {
      const [x, y] = thread.call("steer", rockets[at], rockets[at + 1], rockets[at + 2], rockets[at + 3]);
      thread.pop(2);
      directions[at / 2] = x;
      directions[at / 2 + 1] = y;
    }
  });
}

/** Calls Lua's C API directly, bypassing wasmoon's conversions, which is the fastest way to use it. */
export function luaBatched(walls) {
  return startLua(walls, ({ lua, address }) => (rockets, directions) => {
    const { module } = lua;
    const buffer = module._malloc(rockets.byteLength);
    module.HEAPU8.set(new Uint8Array(rockets.buffer), buffer);
    lua.lua_getglobal(address, "steerAll");
    module._lua_pushlstring(address, buffer, rockets.byteLength);
    module._free(buffer);
    lua.lua_callk(address, 1, 1, 0, null);
    const packed = module._lua_tolstring(address, -1, 0);
    new Uint8Array(directions.buffer).set(module.HEAPU8.subarray(packed, packed + directions.byteLength));
    lua.lua_pop(address, 1);
  });
}
