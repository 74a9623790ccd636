// The sound that waits between the console and the device. Their clocks drift apart, so it is
// played a little fast or slow, to keep a steady reserve.

/** The console's. The browser converts it to the device's. */
export const SAMPLE_RATE = 62_500;

/** What should still be waiting when more arrives: how late a frame may be. */
const RESERVE = 0.04 * SAMPLE_RATE;
/** Beyond this the oldest sound is dropped, so that with one more frame less than 100 ms waits. */
const GLUT = 0.075 * SAMPLE_RATE;
/** The greatest change of rate, 7 cents, and the error of the reserve that calls for it. */
const STEERING = 0.004;
const FULL_STEERING_ERROR = 0.01 * SAMPLE_RATE;
/** Both ends work in lumps, so the reserve is averaged over about this many samples. */
const AVERAGING = SAMPLE_RATE;
/** A power of two that holds the longest frame that the video hardware can be set to. */
const CAPACITY = 1 << 17;

export interface SoundReport {
  /** In seconds. */
  waiting: number;
  /** How often the sound has run out, pauses included. */
  gaps: number;
}

export class SoundQueue {
  #ring = new Float32Array(2 * CAPACITY);
  #written = 0;
  /** In samples, with a fraction. */
  #position = 0;
  #averageReserve = RESERVE;
  #isDry = true;
  #gaps = 0;
  #last: [number, number] = [0, 0];

  get report(): SoundReport {
    return { waiting: (this.#written - this.#position) / SAMPLE_RATE, gaps: this.#gaps };
  }

  /** Left and right in turn. */
  push(samples: Float32Array): void {
    const waiting = this.#written - this.#position;
    if (this.#isDry) {
      // After a pause or a late frame, one stretch of silence is better than many short ones.
      this.#position = this.#written + 1;
      this.#append(new Float32Array(2 * RESERVE));
      this.#averageReserve = RESERVE;
      this.#isDry = false;
    } else if (waiting > GLUT) {
      this.#position = this.#written - RESERVE;
    } else {
      const weight = Math.min(1, samples.length / 2 / AVERAGING);
      this.#averageReserve += (waiting - this.#averageReserve) * weight;
    }
    this.#append(samples);
  }

  pull(left: Float32Array, right: Float32Array): void {
    const surplus = (this.#averageReserve - RESERVE) / FULL_STEERING_ERROR;
    const step = 1 + STEERING * Math.max(-1, Math.min(1, surplus));
    const last = this.#last;
    for (let at = 0; at < left.length; at++) {
      if (!this.#isDry && this.#position + 3 > this.#written) {
        this.#isDry = true;
        this.#gaps++;
      }
      // Sound that runs out dies away, instead of clicking.
      left[at] = last[0] = this.#isDry ? last[0] * 0.99 : this.#interpolate(0);
      right[at] = last[1] = this.#isDry ? last[1] * 0.99 : this.#interpolate(1);
      if (!this.#isDry) this.#position += step;
    }
  }

  #append(samples: Float32Array): void {
    const start = 2 * (this.#written % CAPACITY);
    const room = this.#ring.length - start;
    this.#ring.set(samples.subarray(0, room), start);
    this.#ring.set(samples.subarray(room, this.#ring.length));
    this.#written += samples.length / 2;
  }

  #sample(index: number, side: number): number {
    return this.#ring[2 * (index & (CAPACITY - 1)) + side] ?? 0;
  }

  /** By a Catmull-Rom spline. */
  #interpolate(side: number): number {
    const index = Math.floor(this.#position);
    const t = this.#position - index;
    const a = this.#sample(index - 1, side);
    const b = this.#sample(index, side);
    const c = this.#sample(index + 1, side);
    const d = this.#sample(index + 2, side);
    return b + (t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))) / 2;
  }
}
