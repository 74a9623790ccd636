// One instance of one of the studio's modules. ../../../src/mail.rs is its other half.

import type { Answer, Bytes, Files } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  mailbox(length: number): number;
  obey(): number;
}

type Heading = [body: { Ok: unknown } | { Err: string }, lengths: [string, number][]];

const NEWLINE = 10;

/** The module would not do what was asked, and says why. Any other error has ruined the instance. */
export class Refusal extends Error {}

export class Instance {
  #exports!: Exports;

  private constructor() {}

  static async create(module: WebAssembly.Module): Promise<Instance> {
    const instance = new Instance();
    const panicked = (at: number, length: number): never => {
      throw new Error(new TextDecoder().decode(instance.#view(at, length)));
    };
    const imports = { ...unusedImports(module), page: { panicked } };
    const { exports } = await WebAssembly.instantiate(module, imports);
    instance.#exports = exports as unknown as Exports;
    return instance;
  }

  get memoryBytes(): number {
    return this.#exports.memory.buffer.byteLength;
  }

  ask(command: unknown, files: Files = new Map()): Answer {
    const lengths = [...files].map(([path, bytes]) => [path, bytes.length]);
    const line = new TextEncoder().encode(`${JSON.stringify([command, lengths])}\n`);
    const parts = [line, ...files.values()];
    const box = this.#mailbox(parts.reduce((sum, part) => sum + part.length, 0));
    let at = 0;
    for (const part of parts) {
      box.set(part, at);
      at += part.length;
    }
    return opened(this.#mailbox(this.#exports.obey()));
  }

  #mailbox(length: number): Bytes {
    return this.#view(this.#exports.mailbox(length), length);
  }

  #view(at: number, length: number): Bytes {
    return new Uint8Array(this.#exports.memory.buffer, at >>> 0, length);
  }
}

/** The zip crate links wasm-bindgen for the random numbers of encryption, which is never asked for. */
function unusedImports(module: WebAssembly.Module): WebAssembly.Imports {
  const imports: WebAssembly.Imports = {};
  for (const { module: group, name } of WebAssembly.Module.imports(module)) {
    const refuse = (): never => {
      throw new Error(`the page has no ${name}`);
    };
    imports[group] = { ...imports[group], [name]: refuse };
  }
  return imports;
}

function opened(letter: Bytes): Answer {
  let at = letter.indexOf(NEWLINE) + 1;
  const [body, lengths]: Heading = JSON.parse(new TextDecoder().decode(letter.subarray(0, at)));
  if ("Err" in body) throw new Refusal(body.Err);
  const files = new Map<string, Bytes>();
  for (const [path, length] of lengths) {
    files.set(path, letter.slice(at, at + length));
    at += length;
  }
  return { value: body.Ok, files };
}
