// Fits y = c + a sin ωt + b cos ωt by recursive least squares for several ω, and weighs the fits by their likelihood.
import { correct, detonateIfPassing, firstEstimate, predict, steerToMeet } from "filtering";
import { defineGuidance, vec } from "rocketthink/sdk";

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const placeTerms = (rate, time) => [1, Math.sin(rate * time), Math.cos(rate * time)];
const speedTerms = (rate, time) => [0, rate * Math.cos(rate * time), -rate * Math.sin(rate * time)];

const newFit = (_, index) => ({
  rate: 3.1 + 0.2 * index,
  score: 0,
  weights: [0, 0, 0],
  covariance: [
    [1e4, 0, 0],
    [0, 5e3, 0],
    [0, 0, 5e3],
  ],
});

function update(fit, terms, value, noise) {
  const spread = fit.covariance.map((row) => dot(row, terms));
  const [variance, error] = [dot(spread, terms) + noise * noise, value - dot(fit.weights, terms)];
  fit.weights = fit.weights.map((weight, row) => weight + (spread[row] * error) / variance);
  fit.covariance = fit.covariance.map((cells, row) =>
    cells.map((cell, column) => cell - (spread[row] * spread[column]) / variance),
  );
  fit.score -= ((error * error) / variance + Math.log(variance)) / 2;
}

function sidewaysAt(fits, time) {
  const best = Math.max(...fits.map(({ score }) => score));
  let [sum, total] = [0, 0];
  for (const { rate, score, weights } of fits) {
    const share = Math.exp(score - best);
    sum += share * dot(weights, placeTerms(rate, time));
    total += share;
  }
  return sum / total;
}

export default defineGuidance({
  airframe: { lifetime: 5 },
  state: () => ({ along: null, fits: Array.from({ length: 12 }, newFit) }),
  tick({ rocket, world, state }) {
    const seen = rocket.nearest();
    if (seen && !(seen.seenAt <= state.along?.time)) {
      state.along = state.along ? correct(predict(state.along, seen.seenAt), seen) : firstEstimate(seen);
      for (const fit of state.fits) {
        update(fit, placeTerms(fit.rate, seen.seenAt), seen.position.y, seen.noise.position);
        update(fit, speedTerms(fit.rate, seen.seenAt), seen.velocity.y, seen.noise.velocity);
      }
    }
    if (!state.along) return;
    const { position, velocity } = predict(state.along, world.time);
    const seconds = Math.max(0.01, (position.x - rocket.position.x) / (rocket.velocity.x - velocity.x));
    const meeting = vec(position.x + velocity.x * seconds, sidewaysAt(state.fits, world.time + seconds));
    steerToMeet(rocket, meeting, seconds);
    if (seconds < 0.02)
      detonateIfPassing(rocket, { position: vec(position.x, meeting.y), velocity: vec(velocity.x, 0) }, 130);
  },
});
