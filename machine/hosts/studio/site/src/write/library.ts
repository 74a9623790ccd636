// What the site's build has gathered for the editor, and the projects that an address can name.

import { type Entry, filesOf } from "../catalogue";
import type { Sdk } from "../language/scope";
import { loadJson } from "../load";
import { checkFiles, encode, MAX_PROJECT_BYTES } from "../project/files";
import { fromLink } from "../project/link";
import { randomId, setInManifest } from "../project/manifest";
import * as store from "../project/store";
import type { Bytes, Files } from "../wasm/protocol";
import { errands } from "./errands";
import type { Step } from "./panels/tutorial";

export interface Library {
  catalogue: Entry[];
  sdk: Sdk;
  steps: Step[];
}

export interface Opening {
  files: Files;
  stored?: store.Stored;
  /** Of the tutorial, if that is being followed. */
  step?: number;
}

export async function loadLibrary(): Promise<Library> {
  const [catalogue, sdk, steps] = await Promise.all([
    loadJson<Entry[]>("catalogue.json"),
    loadJson<Sdk>("sdk.json"),
    loadJson<Step[]>("tutorial.json"),
  ]);
  return { catalogue, sdk, steps };
}

/** It gets an id of its own, so that it can never touch another game's records. */
function asCopy(files: Map<string, Bytes>): Files {
  setInManifest(files, { id: `game-${randomId()}` });
  return files;
}

export async function starter(library: Library, name: string, step?: number): Promise<Opening> {
  const isTutorial = name === "tutorial";
  const entry = library.catalogue.find((it) => it.name === (isTutorial ? "template" : name));
  if (!entry) throw new Error("there is no such game or example");
  const files = await filesOf(entry);
  if (isTutorial) {
    setInManifest(files, { name: "rocks", title: "Rocks" });
    for (const { listings } of library.steps.slice(0, (step ?? 0) + 1))
      for (const [path, text] of listings) files.set(path, encode(text));
  }
  return { files: asCopy(files), step: entry.kind === "template" ? (step ?? 0) : undefined };
}

/** An address that names nothing gives the newest project, or else the template. */
export async function openingAt(library: Library, address: URLSearchParams): Promise<Opening> {
  const [link, start, id] = ["share", "start", "project"].map(
    (key) => address.get(key) ?? undefined,
  );
  const step = address.has("step") ? Number(address.get("step")) : undefined;
  if (link !== undefined) return { files: asCopy(await fromLink(link)) };
  if (start) return starter(library, start, step);
  const wanted = id ?? (await store.list().catch(() => []))[0]?.id;
  if (!wanted) return starter(library, "template");
  const stored = await store.read(wanted);
  if (!stored) throw new Error("this browser has no such project; to send one, use Share");
  return { files: stored.files, stored, step };
}

export async function unzipped(file: File): Promise<Files> {
  // It may hold what cargo has built, which is left packed.
  if (file.size > 2 * MAX_PROJECT_BYTES) throw new Error("it is over the limit of 64 MiB");
  const zip = new Uint8Array(await file.arrayBuffer());
  const { files } = await errands.ask("unzip", {}, new Map([["zip", zip]]));
  checkFiles(files);
  return files;
}
