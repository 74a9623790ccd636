// The Write page: opens the project that the address names, and sees that it is kept.

import "../site.css";
import { loadModule } from "../load";
import { endingOf } from "../project/files";
import { Keeper, type Standing } from "../project/keeper";
import { Project } from "../project/project";
import { button, byId, element, iconButton, messageOf } from "../ui/dom";
import { acceptDrops } from "../ui/drop";
import { icon } from "../ui/icons";
import { clearToasts, complain, tell } from "../ui/toast";
import { downloadZip, showDownloads } from "./dialogs/downloads";
import { showHelp } from "./dialogs/help";
import { showProjects } from "./dialogs/projects";
import { showLink } from "./dialogs/share";
import { type Library, loadLibrary, type Opening, openingAt, starter, unzipped } from "./library";
import { Workspace } from "./workspace";
import "./write.css";

const STANDINGS: Record<Exclude<Standing, "saving">, string> = {
  draft: "Saved once you change it",
  saved: "Saved in this browser",
  blocked: "Not saved",
  full: "Not saved",
};
const LOSSES: Partial<Record<Standing, string>> = {
  blocked: "This browser does not let the studio store anything, so your changes are not saved.",
  full: "This browser's storage is full, so your latest changes are not saved.",
};

interface Open {
  project: Project;
  keeper: Keeper;
  workspace: Workspace;
  step?: number;
}

class Studio {
  #library: Library;
  #open!: Open;
  /** Counts the requests for a project, so that a slow one cannot overtake a later one. */
  #requests = 0;
  #title = element("span", { dir: "auto" });
  #standing = element("span", { class: "standing" });

  constructor(library: Library, first: Opening) {
    this.#library = library;
    this.#show(first);
    this.#fillBars();
    acceptDrops((files) => this.#take(files));
    addEventListener("hashchange", () =>
      this.#switchTo(openingAt(library, address())).catch(complain("That link cannot be opened")),
    );
    addEventListener("keydown", (event) => this.#onKey(event));
    addEventListener("beforeunload", (event) => {
      if (this.#open.keeper.isAtRisk) event.preventDefault();
    });
  }

  #fillBars(): void {
    const projects = (): unknown =>
      showProjects(this.#library, {
        id: this.#open.keeper.id,
        openZip: (files) => this.#take(files),
      });
    const labelled = (name: "link" | "download", label: string, onClick: () => void): HTMLElement =>
      button(`button is-${name}`, onClick, icon(name), element("span", {}, label));
    const chooser = button("button chooser", projects, icon("folder"), this.#title);
    chooser.setAttribute("aria-description", "Projects");
    chooser.title = "Projects: open one, or start a new one";
    byId("actions").append(
      this.#standing,
      chooser,
      labelled("link", "Share", () => showLink(this.#open.project)),
      labelled("download", "Download", () => showDownloads(this.#open.project)),
      iconButton("help", "Help", showHelp),
    );
    const rescue = (): unknown =>
      downloadZip(this.#open.project).catch(complain("There is no zip"));
    byId("loss").append(
      button("button", rescue, "Download a zip"),
      button("button", () => this.#open.keeper.save(), "Try again"),
    );
  }

  #onKey(event: KeyboardEvent): void {
    if (!(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
    if (event.key === "Enter") this.#open.workspace.swapFocus();
    else if (event.key === "s") this.#open.keeper.save();
    else return;
    event.preventDefault();
  }

  #take(files: File[]): void {
    const zip = files.find(({ name }) => endingOf(name) === "zip");
    if (zip) this.#openZip(zip).catch(complain(`${zip.name} cannot be opened`));
    else this.#open.workspace.add(files);
  }

  async #openZip(zip: File): Promise<void> {
    if (await this.#switchTo(unzipped(zip).then((files) => ({ files })))) this.#open.keeper.save();
  }

  /** Returns whether it has. */
  async #switchTo(coming: Promise<Opening>): Promise<boolean> {
    const request = ++this.#requests;
    try {
      const opening = await coming;
      const { keeper, workspace } = this.#open;
      if (request !== this.#requests) return false;
      const question = "Your changes to this project are not saved. Leave it and lose them?";
      if (keeper.standing in LOSSES && !confirm(question)) return false;
      keeper.close();
      workspace.close();
      clearToasts();
      this.#show(opening);
      return true;
    } finally {
      if (request === this.#requests) this.#showStanding();
    }
  }

  #show({ files, stored, step }: Opening): void {
    const project = new Project(files);
    const keeper = new Keeper(project, stored);
    const onStep = (number: number): void => {
      this.#open.step = number;
      this.#showStanding();
    };
    const workspace = new Workspace(project, this.#library, { step, onStep });
    this.#open = { project, keeper, workspace, step };
    keeper.onChange = () => this.#showStanding();
    keeper.onFork = () =>
      tell("This project was changed or deleted in another tab, so this tab now has its own copy.");
    project.listen(() => this.#showStanding());
    byId("main").replaceChildren(workspace.element);
    this.#showStanding();
    // On a phone that would bring up the keyboard.
    if (matchMedia("(pointer: fine)").matches) workspace.focus();
  }

  #showStanding(): void {
    const { project, keeper, step } = this.#open;
    const { title } = project;
    const { standing, id } = keeper;
    this.#title.textContent = title;
    document.title = `${title} · x4k`;
    // A write is too quick to show, and the warning stays until one has worked.
    if (standing === "saving") return;
    this.#standing.textContent = STANDINGS[standing];
    this.#standing.dataset.standing = standing;
    byId("loss").hidden = !LOSSES[standing];
    byId("loss-text").textContent = LOSSES[standing] ?? "";
    const hash = `#project=${id}${step === undefined ? "" : `&step=${step}`}`;
    if (id && location.hash !== hash) history.replaceState(null, "", hash);
  }
}

function address(): URLSearchParams {
  return new URLSearchParams(location.hash.slice(1));
}

async function main(): Promise<void> {
  // The first build asks again, and reports a failure.
  for (const name of ["compiler", "player"] as const) loadModule(name).catch(() => {});
  const library = await loadLibrary();
  const opening = await openingAt(library, address()).catch((error: unknown) => {
    complain("That link cannot be opened, so this is the template")(error);
    return starter(library, "template");
  });
  new Studio(library, opening);
}

main().catch((error: unknown) => {
  const text = `The studio cannot start: ${messageOf(error)}`;
  byId("main").replaceChildren(element("p", { class: "waiting bad", role: "alert" }, text));
});
