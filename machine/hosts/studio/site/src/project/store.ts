// The visitor's projects in IndexedDB. Each file is a record, so a keystroke writes only one.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Bytes, Files } from "../wasm/protocol";
import type { Changes } from "./project";

export interface Summary {
  id: string;
  title: string;
  /** Of the last change, as `Date.now()` counts. */
  time: number;
  /** Counts the writes, from 1. A tab writes only over the revision that it has seen. */
  revision: number;
}

export interface Stored {
  summary: Summary;
  files: Files;
}

interface Schema extends DBSchema {
  projects: { key: string; value: Summary };
  files: { key: [string, string]; value: { project: string; path: string; bytes: Bytes } };
}

const BOTH = ["projects", "files"] as const;

let opening: Promise<IDBPDatabase<Schema>> | undefined;

/** It is opened again after a failure, or after the browser has closed it. */
async function database(): Promise<IDBPDatabase<Schema>> {
  const forget = (): void => {
    opening = undefined;
  };
  opening ??= openDB<Schema>("x4k-studio", 1, {
    upgrade(made) {
      made.createObjectStore("projects", { keyPath: "id" });
      made.createObjectStore("files", { keyPath: ["project", "path"] });
    },
    terminated: forget,
  });
  opening.catch(forget);
  return opening;
}

/** Among keys, an array comes after every string. */
function filesOf(id: string): IDBKeyRange {
  return IDBKeyRange.bound([id], [id, []]);
}

/** The newest first. */
export async function list(): Promise<Summary[]> {
  return (await (await database()).getAll("projects")).sort((a, b) => b.time - a.time);
}

export async function read(id: string): Promise<Stored | undefined> {
  const transaction = (await database()).transaction(BOTH);
  const [summary, records] = await Promise.all([
    transaction.objectStore("projects").get(id),
    transaction.objectStore("files").getAll(filesOf(id)),
  ]);
  return summary && { summary, files: new Map(records.map(({ path, bytes }) => [path, bytes])) };
}

/** Writes all of the changes or none. Returns false if the revision before is not the stored one. */
export async function write(summary: Summary, changes: Changes): Promise<boolean> {
  const transaction = (await database()).transaction(BOTH, "readwrite");
  const [projects, files] = [transaction.objectStore("projects"), transaction.objectStore("files")];
  const work = async (): Promise<boolean> => {
    const { id: project, revision } = summary;
    if (((await projects.get(project))?.revision ?? 0) !== revision - 1) return false;
    for (const [path, bytes] of changes)
      await (bytes ? files.put({ project, path, bytes }) : files.delete([project, path]));
    await projects.put(summary);
    return true;
  };
  const working = work().catch((error: unknown) => {
    // A request that fails has aborted it already, but one that throws at once has not.
    if (!transaction.error) transaction.abort();
    throw error;
  });
  return (await Promise.all([working, transaction.done]))[0];
}

export async function remove(id: string): Promise<void> {
  const transaction = (await database()).transaction(BOTH, "readwrite");
  await Promise.all([
    transaction.objectStore("projects").delete(id),
    transaction.objectStore("files").delete(filesOf(id)),
    transaction.done,
  ]);
}
