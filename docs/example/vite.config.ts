import { rocketthink } from "rocketthink/vite";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [rocketthink({ mods: "mods" })],
});
