// One instance of the WebAssembly module. ../../src/lib.rs is its other half.

import { Files } from "./files";
import { drawGlyph } from "./glyphs";
import type { Command, Image, Lent, Message, MessageOf } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  mailbox(length: number): number;
  obey(length: number): number;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Machine {
  /** Set these before the `open` command. */
  files = new Files();
  /** Hears every message. It must not give a command. */
  listener: (message: Message) => void = () => {};
  #exports!: Exports;

  private constructor() {}

  static async create(module: WebAssembly.Module): Promise<Machine> {
    const machine = new Machine();
    const instance = await WebAssembly.instantiate(module, { page: machine.#imports() });
    machine.#exports = instance.exports as unknown as Exports;
    return machine;
  }

  #imports(): WebAssembly.ModuleImports {
    const text = (at: number, length: number): string => decoder.decode(this.bytes([at, length]));
    const file = (at: number, length: number) => this.files.get(text(at, length));
    return {
      file_length: (at: number, length: number): number => file(at, length)?.bytes.length ?? -1,
      file_age: (at: number, length: number): number => {
        const time = file(at, length)?.time;
        return time === undefined ? -1 : Math.max(0, Date.now() - time) / 1000;
      },
      file_read: (at: number, length: number, into: number): void =>
        new Uint8Array(this.#memory).set(file(at, length)?.bytes ?? [], into),
      file_write: (at: number, length: number, contents: number, size: number): void =>
        this.files.write(text(at, length), this.bytes([contents, size]).slice()),
      file_remove: (at: number, length: number): void => this.files.remove(text(at, length)),
      glyph: (letter: number, rows: number): number =>
        drawGlyph(String.fromCodePoint(letter), new Uint16Array(this.#memory, rows, 16)),
      panicked: (at: number, length: number): never => {
        throw new Error(text(at, length));
      },
    };
  }

  get #memory(): ArrayBuffer {
    return this.#exports.memory.buffer;
  }

  send(command: Command, file: Uint8Array = new Uint8Array()): Message[] {
    const { mailbox, obey } = this.#exports;
    const json = encoder.encode(JSON.stringify(command));
    const length = json.length + file.length;
    const box = this.bytes([mailbox(length), length]);
    box.set(json);
    box.set(file, json.length);
    const answered = obey(json.length);
    const answer = decoder.decode(this.bytes([mailbox(answered), answered]));
    const messages: Message[] = JSON.parse(answer);
    for (const message of messages) {
      if (message.type === "refused") throw new Error(message.text);
      this.listener(message);
    }
    return messages;
  }

  /** For a command that always answers with a message of this type. */
  ask<Type extends Message["type"]>(
    type: Type,
    command: Command,
    file?: Uint8Array,
  ): MessageOf<Type> {
    const answer = this.send(command, file).at(-1);
    if (answer?.type !== type) throw new Error(`the player did not answer with ${type}`);
    return answer as MessageOf<Type>;
  }

  // These views last until the next command.

  bytes([address, count]: Lent): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.#memory, address, count);
  }

  samples([address, count]: Lent): Float32Array<ArrayBuffer> {
    return new Float32Array(this.#memory, address, count);
  }

  image({ width, pixels: [address, count] }: Image): ImageData {
    // A CRTC can be set to show no dots at all, which `ImageData` cannot hold.
    if (count === 0) return new ImageData(1, 1);
    return new ImageData(new Uint8ClampedArray(this.#memory, address, count * 4), width);
  }
}
