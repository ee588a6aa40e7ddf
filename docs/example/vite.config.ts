import { rocketthink } from "rocketthink/vite";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [rocketthink({ mods: "mods" })],
  // Top-level await needs this in Vite 6.
  build: { target: "es2022" },
});
