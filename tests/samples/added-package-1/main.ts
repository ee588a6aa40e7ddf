import { gain } from "modern";
import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  think() {
    console.log(gain(1));
  },
});
