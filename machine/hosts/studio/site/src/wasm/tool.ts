// A module in a worker of its own, so that nothing it does can stall typing or sound.

import { loadModule } from "../load";
import { Refusal } from "./instance";
import type { Answer, Commands, Files, Modules } from "./protocol";
import type { Job, Outcome } from "./worker";

/** Ends a command that `stop` has cut short. */
export class Stopped extends Error {}

export class Tool<Known extends Commands> {
  #name: keyof Modules;
  #worker?: Worker;
  /** Settles when the last command has. */
  #queue: Promise<unknown> = Promise.resolve();
  #life = new AbortController();

  private constructor(name: keyof Modules) {
    this.#name = name;
  }

  /** Nothing is loaded before the first command. */
  static of<Name extends keyof Modules>(name: Name): Tool<Modules[Name]> {
    return new Tool(name);
  }

  /** Commands run one after another. */
  ask<Command extends keyof Known>(
    command: Command,
    given: Known[Command][0],
    files: Files,
  ): Promise<Answer<Known[Command][1]>> {
    const { signal } = this.#life;
    const job = { command: { [command]: given }, files: new Map(files) };
    const answer = this.#queue.then(async () =>
      this.#run({ ...job, module: await loadModule(this.#name) }, signal),
    );
    this.#queue = answer.catch(() => {});
    return answer;
  }

  /** Ends the command that is running, and those that wait. */
  stop(): void {
    this.#life.abort(new Stopped("it was stopped"));
    this.#life = new AbortController();
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  #run(job: Job, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    this.#worker ??= new Worker(new URL("worker.js", document.baseURI), { type: "module" });
    const worker = this.#worker;
    return new Promise((resolve, reject) => {
      signal.onabort = () => reject(signal.reason);
      worker.onerror = () => {
        this.#worker = undefined;
        reject(new Error("cannot load worker.js"));
      };
      worker.onmessage = ({ data }: MessageEvent<Outcome>) => {
        if ("answer" in data) resolve(data.answer);
        else if ("refusal" in data) reject(new Refusal(data.refusal));
        else reject(new Error(`the ${this.#name} failed in this browser (${data.crash})`));
      };
      worker.postMessage(job);
    });
  }
}
