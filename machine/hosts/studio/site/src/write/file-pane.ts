// The open file: in the editor, or in the viewer for its kind.

import type { Sdk } from "../language/scope";
import { decode, endingOf, kindOf, nameOf } from "../project/files";
import type { Project } from "../project/project";
import { copyButton } from "../ui/copy";
import { button, download, element, iconButton, messageOf, sizeInWords } from "../ui/dom";
import { complain } from "../ui/toast";
import type { Bytes } from "../wasm/protocol";
import { Editor } from "./editor/editor";
import { errands } from "./errands";
import { pictureView } from "./viewers/picture";
import { Listener } from "./viewers/sound";

export interface PaneActions {
  rename(path: string): void;
  remove(path: string): void;
  replace(path: string, text: string): void;
  onSound(isPlaying: boolean): void;
}

/** For each kind of asset, the type and the macro that bring it into a game. */
const USES = {
  picture: ["Patterns", "patterns"],
  map: ["Map", "map"],
  recording: ["Effect", "effect"],
  tune: ["Music", "music"],
  data: ["&[u8]", "data"],
};

const ENCODINGS = { "Shift JIS": "shift_jis", "UTF-16": "utf-16", "Windows-1252": "windows-1252" };

function usage(path: string): HTMLElement[] {
  const kind = kindOf(path);
  if (kind === "code" || kind === "text") return [];
  const [type, macro] = USES[kind];
  const stem = nameOf(path).replace(/\.[^.]*$/, "");
  const name = stem
    .toUpperCase()
    .replace(/\W+/g, "_")
    .replace(/^_?$|^(?=\d)/, "ASSET$&");
  const code = element("code", {}, `const ${name}: ${type} = ${macro}!(${JSON.stringify(path)});`);
  return [element("div", { class: "usage" }, code, copyButton("Copy", code))];
}

export class FilePane {
  readonly element: HTMLElement;
  readonly editor: Editor;
  #project: Project;
  #actions: PaneActions;
  #heading = element("header", { class: "file-bar" });
  #viewer = element("div", { class: "viewer", tabindex: "-1" });
  #footer = element("div", { class: "file-foot" });
  #path = "";
  #isMapAsText = false;
  /** Of whatever is shown. */
  #life = new AbortController();

  constructor(project: Project, sdk: Sdk, actions: PaneActions) {
    this.#project = project;
    this.#actions = actions;
    this.editor = new Editor(project, sdk);
    const sheet = element("div", { class: "sheet" }, this.editor.view.dom);
    const parts = [this.#heading, sheet, this.#viewer, this.#footer];
    this.element = element("div", { class: "file" }, ...parts);
    project.listen((paths, author) => {
      // A map may use any other file.
      const isAffected = paths.includes(this.#path) || !this.#isEditing;
      if (author !== this.editor && isAffected) this.show(this.#path);
    });
  }

  get path(): string {
    return this.#path;
  }

  get #isEditing(): boolean {
    return this.element.classList.contains("editing");
  }

  focus(): void {
    (this.#isEditing ? this.editor.view : this.#viewer).focus();
  }

  show(path: string): void {
    this.#life.abort();
    this.#life = new AbortController();
    this.#path = path;
    const bytes = this.#project.files.get(path);
    const kind = kindOf(path);
    const isText = kind === "map" ? this.#isMapAsText : ["code", "text", "tune"].includes(kind);
    const isEditable = isText && decode(bytes) !== undefined;
    this.element.classList.toggle("editing", isEditable);
    this.#heading.replaceChildren(...(bytes ? this.#tools(path) : []));
    this.#footer.replaceChildren(...(bytes ? [...this.#listener(path), ...usage(path)] : []));
    if (!bytes) this.#say("Choose a file, or add one.");
    else if (isEditable) this.editor.show(path);
    else if (isText) this.#offerConversion(path, bytes);
    else if (kind === "picture" || kind === "map") this.#showPicture(path, this.#life.signal);
    else this.#say(`A .${endingOf(path)} file of ${sizeInWords(bytes.length)}.`);
  }

  close(): void {
    this.#life.abort();
    this.editor.view.destroy();
  }

  #tools(path: string): HTMLElement[] {
    const toggle = (): void => {
      this.#isMapAsText = !this.#isMapAsText;
      this.show(path);
      this.focus();
    };
    const label = this.#isMapAsText ? "Show the picture" : "Edit the text";
    const save = (): void => download(nameOf(path), this.#project.files.get(path) ?? "");
    return [
      element("h2", {}, path),
      ...(kindOf(path) === "map" ? [button("button", toggle, label)] : []),
      iconButton("rename", "Rename this file", () => this.#actions.rename(path)),
      iconButton("download", "Download this file", save),
      iconButton("remove", "Delete this file", () => this.#actions.remove(path)),
    ];
  }

  #listener(path: string): HTMLElement[] {
    if (!["tune", "recording"].includes(kindOf(path))) return [];
    const listener = new Listener(path, () => this.#project.files, this.#actions.onSound);
    this.#life.signal.addEventListener("abort", () => listener.stop());
    return [listener.element];
  }

  #say(text: string, ...more: Node[]): void {
    this.#viewer.replaceChildren(element("p", { class: "aside" }, text), ...more);
  }

  #offerConversion(path: string, bytes: Bytes): void {
    const choices = Object.entries(ENCODINGS).map(([name, encoding]) => {
      const convert = (): void => {
        try {
          this.#actions.replace(path, new TextDecoder(encoding, { fatal: true }).decode(bytes));
        } catch (error) {
          complain(`${path} is not in ${name}`)(error);
        }
      };
      return button("button", convert, name);
    });
    const words = "This text is not in UTF-8. To edit it, convert it from:";
    this.#say(words, element("div", { class: "row" }, ...choices));
  }

  async #showPicture(path: string, signal: AbortSignal): Promise<void> {
    this.#viewer.replaceChildren();
    const view = await errands.ask("preview", path, this.#project.files).then(
      (answer) => pictureView(path, answer, signal),
      (error: unknown) => [element("p", { class: "bad" }, messageOf(error))],
    );
    if (!signal.aborted) this.#viewer.replaceChildren(...view);
  }
}
