// Runs a module off the page's thread. tool.ts is its other half.

import { Instance, Refusal } from "./instance";
import type { Answer, Files } from "./protocol";

export interface Job {
  module: WebAssembly.Module;
  command: unknown;
  files: Files;
}

export type Outcome = { answer: Answer } | { refusal: string } | { crash: string };

/** WebAssembly never gives memory back, so an instance that has grown past this is replaced. */
const MAX_MEMORY_BYTES = 256 << 20;

let instance: Instance | undefined;

async function run({ module, command, files }: Job): Promise<Outcome> {
  try {
    if (!instance || instance.memoryBytes > MAX_MEMORY_BYTES)
      instance = await Instance.create(module);
    return { answer: instance.ask(command, files) };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message };
    instance = undefined;
    return { crash: String(error) };
  }
}

addEventListener("message", async (event: MessageEvent<Job>) => postMessage(await run(event.data)));
