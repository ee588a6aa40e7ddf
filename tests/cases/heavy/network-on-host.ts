import { defineGuidance, linalg, matrix } from "rocketthink/sdk";

const WIDTH = 128;
const weights = matrix(WIDTH, WIDTH, Float64Array.from({ length: WIDTH * WIDTH }, (_, i) => ((i % 7) - 3) / 400));
const layer = new Float64Array(WIDTH);
const ones = new Float64Array(WIDTH).fill(1);

export default defineGuidance({
  tick({ rocket }) {
    layer.fill(rocket.nearest()?.angle ?? 0);
    linalg.multiply(layer, weights, layer);
    linalg.activate(layer, layer, "relu");
    rocket.turn(linalg.dot(layer, ones));
  },
});
