// Stores each change to a project at once, and keeps it in step with the visitor's other tabs.

import type { Bytes, Files } from "../wasm/protocol";
import { randomId } from "./manifest";
import type { Project } from "./project";
import * as store from "./store";

/** A draft is a starter or a link that has not been changed, and so is not stored. */
export type Standing = "draft" | "saving" | "saved" | "blocked" | "full";

function isSame(one: Bytes | undefined, other: Bytes | undefined): boolean {
  if (one === other || !one || !other) return one === other;
  return one.length === other.length && one.every((byte, at) => byte === other[at]);
}

function differences(from: Files, to: Files): Map<string, Bytes | undefined> {
  const paths = [...new Set([...from.keys(), ...to.keys()])];
  const changed = paths.filter((path) => !isSame(from.get(path), to.get(path)));
  return new Map(changed.map((path) => [path, to.get(path)]));
}

export class Keeper {
  standing: Standing;
  /** Hears of each change of standing. */
  onChange: () => void = () => {};
  /** Hears that another tab has changed or deleted the project, so that this one's is now a copy. */
  onFork: () => void = () => {};
  #project: Project;
  /** What the store held when this tab last read or wrote it. */
  #stored?: store.Stored;
  #tabs = new BroadcastChannel("x4k-studio");

  constructor(project: Project, stored?: store.Stored) {
    this.#project = project;
    this.#stored = stored;
    this.standing = stored ? "saved" : "draft";
    project.listen((_, author) => author === this || this.save());
    this.#tabs.onmessage = ({ data }: MessageEvent<string>) => {
      // If it cannot be read, the next write finds that it is behind.
      if (data === this.id) this.#catchUp(data).catch(() => {});
    };
  }

  /** A draft has none. */
  get id(): string | undefined {
    return this.#stored?.summary.id;
  }

  /** Whether closing the tab would lose something. */
  get isAtRisk(): boolean {
    return this.standing !== "draft" && this.standing !== "saved";
  }

  async save(): Promise<void> {
    if (this.standing === "saving") return;
    this.#stand("saving");
    try {
      let written: Files | undefined;
      while (written !== this.#project.files) written = await this.#write();
      this.#stand("saved");
    } catch (error) {
      const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
      this.#stand(isFull ? "full" : "blocked");
    }
  }

  /** Stops following other tabs. A write that has begun is finished. */
  close(): void {
    this.onChange = this.onFork = () => {};
    this.#tabs.onmessage = null;
  }

  async #write(): Promise<Files | undefined> {
    const { files, title } = this.#project;
    const { id, revision } = this.#stored?.summary ?? { id: randomId(), revision: 0 };
    const summary = { id, title, time: Date.now(), revision: revision + 1 };
    if (!(await store.write(summary, differences(this.#stored?.files ?? new Map(), files)))) {
      this.#stored = undefined;
      this.onFork();
      return undefined;
    }
    this.#stored = { summary, files };
    this.#tabs.postMessage(id);
    return files;
  }

  async #catchUp(id: string): Promise<void> {
    const newer = await store.read(id);
    const { summary } = this.#stored ?? {};
    if (!newer || this.standing !== "saved" || summary?.id !== id) return;
    if (newer.summary.revision <= summary.revision) return;
    this.#project.change(differences(this.#project.files, newer.files), this);
    this.#stored = newer;
  }

  #stand(standing: Standing): void {
    this.standing = standing;
    this.onChange();
  }
}
