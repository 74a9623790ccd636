// Keeps a machine running: its turns, its two screens, its sound and the gamepads.

import { Clock } from "./clock";
import { Gamepads } from "./input/gamepads";
import type { Machine } from "./machine";
import type { Input, MessageOf, Surface } from "./protocol";
import { gameZoom, inspectorZoom, Screen } from "./screen";

export type Status = MessageOf<"turned">;

export class Runner {
  readonly game = new Screen(gameZoom);
  readonly inspector = new Screen(inspectorZoom);
  /** As the last turn left it. */
  status?: Status;
  /** Hears of the status before each drawing. */
  onStatus: (status: Status) => void = () => {};
  /** Hears of a failure of the machine, which has then stopped for good. */
  onFailure: (error: unknown) => void = () => {};
  #machine: Machine;
  #clock = new Clock();
  #gamepads = new Gamepads();
  #request?: number;
  #hasTurned = false;
  #hasFailed = false;
  /** In microseconds. */
  #inspectorCost = 0;

  constructor(machine: Machine) {
    this.#machine = machine;
  }

  get isRunning(): boolean {
    return this.#request !== undefined;
  }

  run(): void {
    if (this.isRunning || this.#hasFailed) return;
    this.#clock.resume();
    const onFrame = (): void => {
      this.#request = requestAnimationFrame(onFrame);
      this.advance();
      this.#guard(() => this.#draw());
    };
    this.#request = requestAnimationFrame(onFrame);
  }

  /** Also writes the newest records. */
  pause(): void {
    if (this.#request === undefined) return;
    cancelAnimationFrame(this.#request);
    this.#request = undefined;
    this.#guard(() => this.#machine.send("flush"));
  }

  input(surface: Surface, input: Input): void {
    this.#guard(() => this.#machine.send({ input: [surface, input] }));
  }

  /** Runs the turns that are due. It may be called at any rate. */
  advance(): void {
    if (!this.isRunning) return;
    const turn = (now: number): number => {
      this.#gamepads.poll((input) => this.input("game", input));
      this.status = this.#machine.ask("turned", { turn: now });
      return this.status.due;
    };
    this.#guard(() => {
      if (this.#clock.catchUp(turn)) this.#hasTurned = true;
    });
  }

  #draw(): void {
    if (!this.status) return;
    this.onStatus(this.status);
    const machine = this.#machine;
    if (this.game.fit() || this.#hasTurned) {
      const { image, place } = machine.ask("picture", { draw: this.game.size });
      this.game.show(machine.image(image), place);
    }
    this.#hasTurned = false;
    if (!this.status.inspecting) return;
    const start = performance.now();
    const cost = this.inspector.fit() ? null : this.#inspectorCost;
    const answer = machine.send({ draw_inspector: [...this.inspector.size, cost] }).at(-1);
    if (answer?.type === "picture") {
      this.inspector.show(machine.image(answer.image), answer.place);
      this.#inspectorCost = Math.round((performance.now() - start) * 1000);
    }
  }

  #guard(work: () => void): void {
    if (this.#hasFailed) return;
    try {
      work();
    } catch (error) {
      this.#hasFailed = true;
      this.pause();
      this.onFailure(error);
    }
  }
}
