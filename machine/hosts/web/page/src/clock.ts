// Runs the player's turns as they fall due, however often or seldom the browser calls.

/** Lateness up to this many milliseconds is made up. A longer stall is let go. */
const MAX_LATENESS = 150;
/** On a machine too slow for the game, the page still gets to draw this often. */
const MAX_WORK = 50;

/** Takes the time, and returns when the next turn is due. Both are in microseconds. */
export type Turn = (now: number) => number;

export class Clock {
  #due = 0;

  /** The time that has passed since the last turn is not owed. */
  resume(): void {
    this.#due = Math.max(this.#due, Math.floor(performance.now() * 1000));
  }

  /** Returns whether any turn ran. */
  catchUp(turn: Turn): boolean {
    const now = performance.now();
    if (this.#due > now * 1000) return false;
    if (this.#due < (now - MAX_LATENESS) * 1000) this.resume();
    // Each turn is told the time that it was due, so the player never counts itself late.
    do this.#due = Math.max(this.#due + 1, turn(this.#due));
    while (this.#due <= now * 1000 && performance.now() < now + MAX_WORK);
    return true;
  }
}
