// The sound queue in simulated time, where a loaded machine cannot cause gaps.

import assert from "node:assert/strict";
import { test } from "node:test";
import { SAMPLE_RATE, SoundQueue } from "../src/sound/queue";

const FRAME = 1143;
const PITCH = 1000;

interface Conditions {
  /** The device's speed, against the console's. */
  speed: number;
  /** How many samples it takes at once. */
  lump: number;
  /** In seconds. */
  lateness: (frame: number) => number;
}

/** Plays a tone for 30 seconds. `roughness` is how far the sound ever was from a smooth tone. */
function play({ speed, lump, lateness }: Conditions) {
  const queue = new SoundQueue();
  const [left, right] = [new Float32Array(lump), new Float32Array(lump)];
  const turn = (2 * Math.PI * PITCH) / SAMPLE_RATE;
  let [frame, longestWait, roughness, last, lastButOne] = [0, 0, 0, 0, 0];
  for (let now = 0; now < 30; now += lump / SAMPLE_RATE / speed) {
    for (; (frame * FRAME) / SAMPLE_RATE + lateness(frame) <= now; frame++) {
      const tone = (at: number) => (at % 2 ? -1 : 1) * Math.sin(turn * (frame * FRAME + (at >> 1)));
      queue.push(new Float32Array(2 * FRAME).map((_, at) => tone(at)));
      longestWait = Math.max(longestWait, queue.report.waiting);
    }
    queue.pull(left, right);
    left.forEach((side, at) => {
      const miss =
        Math.abs(side - (2 * Math.cos(turn) * last - lastButOne)) +
        Math.abs(side + (right[at] ?? 1));
      if (now > 0.2) roughness = Math.max(roughness, miss);
      [last, lastButOne] = [side, last];
    });
  }
  return { gaps: queue.report.gaps, longestWait, roughness, peak: Math.max(...left) };
}

const onDisplay = (hertz: number) => (frame: number) => {
  const due = (frame * FRAME) / SAMPLE_RATE;
  return Math.ceil(due * hertz) / hertz - due;
};

test("there are no gaps and the lag does not grow, whichever clock is the faster", () => {
  for (const [speed, lump, hertz] of [
    [1, 128, 60],
    [1.003, 128, 60],
    [0.997, 640, 60],
    [1.001, 1280, 120],
    [1, 128, 30],
  ] as const) {
    const heard = play({ speed, lump, lateness: onDisplay(hertz) });
    const { gaps, longestWait, roughness, peak } = heard;
    assert.ok(
      gaps === 0 && longestWait < 0.1 && roughness < 0.001 && peak > 0.99,
      JSON.stringify({ speed, lump, hertz, heard }),
    );
  }
});

test("a stall makes one gap, and leaves no lag", () => {
  const lateness = (frame: number) =>
    frame < 1000 ? 0 : Math.max(0, 0.14 - ((frame - 1000) * FRAME) / SAMPLE_RATE);
  const { gaps, longestWait } = play({ speed: 1, lump: 128, lateness });
  assert.ok(gaps === 1 && longestWait < 0.1, `${gaps} gaps, ${longestWait} s`);
});
