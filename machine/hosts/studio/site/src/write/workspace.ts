// One open project: its files, the editor, the builds and the running game.

import { inOrder } from "../project/files";
import type { Project } from "../project/project";
import { button, element, iconButton } from "../ui/dom";
import { pickFiles } from "../ui/drop";
import { Tabs } from "../ui/tabs";
import { complain } from "../ui/toast";
import { type Build, Builder } from "./builder";
import { showHelp } from "./dialogs/help";
import { FileActions } from "./file-actions";
import { FileList } from "./file-list";
import { FilePane } from "./file-pane";
import type { Library } from "./library";
import { SidePanel } from "./side-panel";
import { Stage } from "./stage";
import { type GoTo, Status } from "./status";

/** A narrow window shows one of these at a time. */
const VIEWS = { files: "Files", code: "Code", game: "Game", guide: "Guide" };

export interface Following {
  step?: number;
  onStep(number: number): void;
}

export class Workspace {
  readonly element = element("div", { class: "workspace" });
  #project: Project;
  #builder: Builder;
  #actions: FileActions;
  #list = new FileList((path) => this.#open(path));
  #pane: FilePane;
  #status: Status;
  #panel: SidePanel;
  #stage = new Stage((text) => this.#panel.print(text));
  #views = new Tabs("View", VIEWS, (view) => this.element.setAttribute("data-view", view));
  /** The files that the last build found errors in. */
  #faulty = new Set<string>();

  constructor(project: Project, library: Library, { step, onStep }: Following) {
    this.#project = project;
    this.#builder = new Builder(project);
    this.#actions = new FileActions(project, (path) => this.#open(path));
    this.#status = new Status(this.#builder, this.#goTo);
    this.#panel = new SidePanel(library, step, {
      use: (path, text) => this.#actions.replace(path, text),
      onStep,
    });
    this.#pane = new FilePane(project, library.sdk, {
      rename: (path) => this.#actions.rename(path),
      remove: (path) => this.#actions.remove(path),
      replace: (path, text) => this.#actions.replace(path, text),
      onSound: (isPlaying) => this.#stage.hold(isPlaying),
    });
    const code = [this.#pane.element, this.#status.problems, this.#status.bar];
    this.element.append(
      this.#createSidebar(),
      element("section", { class: "code", "aria-label": "Code" }, ...code),
      this.#panel.element,
      this.#views.element,
      // Last, as the game keeps Tab for itself.
      this.#stage.element,
    );
    this.#stage.element.append(button("button back", () => this.focus(), "← Back to the code"));
    project.listen(() => this.#showFiles());
    this.#showFiles();
    this.#views.choose("code");
    this.#builder.onActivity = (activity) => this.#status.showActivity(activity);
    this.#builder.onBuild = (build) => this.#showBuild(build);
    this.#builder.build();
  }

  focus(): void {
    this.#views.choose("code");
    // In all but the widest windows, the inspector takes the place of the code.
    if (!this.#pane.element.offsetParent) this.#stage.closeInspector();
    this.#pane.focus();
  }

  /** From the code to the game, or back. */
  swapFocus(): void {
    if (this.#stage.hasFocus) {
      this.focus();
    } else {
      this.#views.choose("game");
      this.#stage.focus();
    }
  }

  add(files: File[]): void {
    this.#actions.add(files, this.#pane.path).catch(complain("Nothing was added"));
  }

  close(): void {
    this.#builder.close();
    this.#pane.close();
    this.#stage.close();
    this.element.remove();
  }

  #createSidebar(): HTMLElement {
    const pick = (): void => pickFiles({ multiple: "" }, (files) => this.add(files));
    const heading = element(
      "header",
      {},
      element("h2", {}, "Files"),
      iconButton("add", "New file", () => this.#actions.create()),
      iconButton("upload", "Add files from this computer", pick),
    );
    const foot = element(
      "footer",
      {},
      element("p", {}, "Drop in PNG, Aseprite, Tiled, WAV or MML files."),
      button("note", showHelp, "Borrow checking and outside crates need the desktop."),
    );
    return element(
      "section",
      { class: "files", "aria-label": "Files" },
      heading,
      this.#list.element,
      foot,
    );
  }

  #open(path: string): void {
    this.#pane.show(path);
    this.#showFiles();
    this.focus();
  }

  #goTo: GoTo = (path, line, column) => {
    if (!this.#project.files.has(path)) return;
    this.#open(path);
    this.#pane.editor.goTo(line, column);
  };

  #showFiles(): void {
    const { files } = this.#project;
    if (!files.has(this.#pane.path)) this.#pane.show(inOrder(files.keys())[0] ?? "");
    this.#list.show(files.keys(), this.#pane.path, this.#faulty);
  }

  #showBuild(build: Build): void {
    const { report, cartridge, isCurrent } = build;
    if (cartridge && report.label) {
      this.#panel.output.clear();
      this.#stage.run(cartridge, report.label);
    }
    // The lines of an older build are no longer where it says.
    if (!isCurrent) return;
    this.#status.showBuild(build);
    this.#pane.editor.showReport(report);
    if (report.size) this.#panel.showSize(report.size, this.#goTo);
    this.#faulty = new Set(report.problems.map(({ file }) => file));
    this.#showFiles();
  }
}
