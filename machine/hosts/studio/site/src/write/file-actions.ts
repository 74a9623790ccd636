// Adding, renaming and deleting a project's files. Whatever loses something can be undone.

import { encode, endingOf, folderOf, kindOf, MAX_FILE_BYTES, nameOf } from "../project/files";
import type { Changes, Project } from "../project/project";
import { complain, tell } from "../ui/toast";
import type { Bytes } from "../wasm/protocol";
import { askForPath } from "./dialogs/path";

export class FileActions {
  #project: Project;
  #open: (path: string) => void;

  constructor(project: Project, open: (path: string) => void) {
    this.#project = project;
    this.#open = open;
  }

  create(): void {
    askForPath("New file", "src/", "Create", (path) => {
      this.#project.change(new Map([[this.#free(path), encode("")]]));
      const [, module] = /^src\/(\w+)\.rs$/.exec(path) ?? [];
      if (module) tell(`To use it, add “mod ${module};” to src/lib.rs.`);
      return () => this.#open(path);
    });
  }

  rename(old: string): void {
    askForPath("Rename", old, "Rename", (path) => {
      const moved = [this.#free(path, old), this.#project.files.get(old)] as const;
      this.#project.change(new Map([[old, undefined], moved]));
      return () => this.#open(path);
    });
  }

  remove(path: string): void {
    this.#change(`Deleted ${path}.`, new Map([[path, undefined]]));
  }

  replace(path: string, text: string): void {
    const verb = this.#project.files.has(path) ? "Replaced" : "Added";
    this.#change(`${verb} ${path}.`, new Map([[path, encode(text)]]));
    this.#open(path);
  }

  /** `near` is the open file, whose folder decides among namesakes. */
  async add(files: File[], near: string): Promise<void> {
    const changes = new Map<string, Bytes>();
    for (const file of files) {
      if (file.size > MAX_FILE_BYTES) throw new Error(`${file.name} is over the limit of 16 MiB`);
      const contents = await file.arrayBuffer().catch(() => {
        throw new Error(`cannot read ${file.name}; if it is a folder, drop its files or a zip`);
      });
      changes.set(this.#placeFor(file.name, near), new Uint8Array(contents));
    }
    const paths = [...changes.keys()];
    const shown = paths.find((path) => kindOf(path) === "map") ?? paths[0];
    if (!shown) return;
    const isOld = (path: string): boolean => this.#project.files.has(path);
    const say = (verb: string, some: string[]): string =>
      some.length ? `${verb} ${some.length > 3 ? `${some.length} files` : some.join(", ")}. ` : "";
    const added = paths.filter((path) => !isOld(path));
    this.#change(say("Added", added) + say("Replaced", paths.filter(isOld)), changes);
    this.#open(shown);
  }

  /** A file that the project has under that name is a new version of it. */
  #placeFor(name: string, near: string): string {
    const namesakes = [...this.#project.files.keys()].filter((path) => nameOf(path) === name);
    const [only, other] = namesakes;
    if (only && !other) return only;
    const usual = `${endingOf(name) === "rs" ? "src" : "assets"}/${name}`;
    return namesakes.find((path) => path === folderOf(near) + name) ?? usual;
  }

  #free(path: string, own?: string): string {
    if (path !== own && this.#project.files.has(path)) throw new Error(`${path} exists already`);
    return path;
  }

  #change(words: string, changes: Changes): void {
    const undoing = this.#project.change(changes);
    tell(words, () => {
      try {
        // What has been written since is not lost either.
        const isAsLeft = [...changes].every(([path, it]) => this.#project.files.get(path) === it);
        if (isAsLeft) this.#project.change(undoing);
        else this.#change("Your later changes to it were undone too.", undoing);
      } catch (error) {
        complain("It cannot be undone")(error);
      }
    });
  }
}
