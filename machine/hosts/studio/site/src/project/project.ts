// The files that are being edited.

import type { Bytes, Files } from "../wasm/protocol";
import { checkFiles } from "./files";
import { titleOf } from "./manifest";

/** The new contents of some files. A file with none is removed. */
export type Changes = ReadonlyMap<string, Bytes | undefined>;

/** `author` is whoever made the change, and so need not hear of it. */
type Listener = (paths: string[], author: unknown) => void;

export class Project {
  #files: Map<string, Bytes>;
  #listeners: Listener[] = [];

  constructor(files: Files) {
    this.#files = new Map(files);
  }

  /** A change makes a new map, so this one can be kept as a snapshot. */
  get files(): Files {
    return this.#files;
  }

  get title(): string {
    return titleOf(this.#files);
  }

  listen(listener: Listener): void {
    this.#listeners.push(listener);
  }

  /** Makes all of the changes, or throws and makes none. Returns those that would undo them. */
  change(changes: Changes, author?: unknown): Changes {
    const files = new Map(this.#files);
    const undoing = new Map([...changes.keys()].map((path) => [path, files.get(path)]));
    for (const [path, bytes] of changes) {
      if (bytes) files.set(path, bytes);
      else files.delete(path);
    }
    checkFiles(files);
    this.#files = files;
    for (const listener of this.#listeners) listener([...changes.keys()], author);
    return undoing;
  }
}
