// The visitor's projects, and all that a new one can start from.

import { type Entry, pictureOf } from "../../catalogue";
import * as store from "../../project/store";
import { button, element, iconButton } from "../../ui/dom";
import { pickFiles } from "../../ui/drop";
import { icon } from "../../ui/icons";
import { complain } from "../../ui/toast";
import type { Library } from "../library";
import { openDialog } from "./dialog";

export interface ProjectActions {
  /** The open project's. */
  id?: string;
  openZip(files: File[]): void;
}

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function storedRow({ id, title, time }: store.Summary, openId?: string): HTMLElement {
  const when = id === openId ? "Open now" : TIME.format(time);
  const link = element(
    "a",
    { href: `#project=${id}` },
    element("b", { dir: "auto" }, title),
    element("span", { class: "aside" }, when),
  );
  const remove = async (): Promise<void> => {
    await store.remove(id);
    const dialog = row.closest("dialog");
    dialog?.focus();
    row.remove();
    if (id !== openId) return;
    dialog?.close();
    location.hash = "";
  };
  const ask = (): void => {
    const keep = button("button", () => restore().focus(), "Keep it");
    const onDelete = (): unknown => remove().catch(complain(`${title} was not deleted`));
    const question = element("span", {}, `Delete ${title} for good?`);
    row.replaceChildren(question, keep, button("button danger", onDelete, "Delete"));
    keep.focus();
  };
  const restore = (): HTMLElement => {
    row.replaceChildren(link, iconButton("remove", `Delete ${title}`, ask));
    return link;
  };
  const row = element("li");
  restore();
  return row;
}

function card(entry: Entry): HTMLElement {
  const { title, description } = entry.label;
  const isTemplate = entry.kind === "template";
  return element(
    "a",
    { class: "starter", href: `#start=${entry.name}` },
    pictureOf(entry),
    element("b", {}, isTemplate ? "The template" : title),
    element("span", {}, isTemplate ? "A small whole game, to make your own." : description),
  );
}

export async function showProjects(library: Library, actions: ProjectActions): Promise<void> {
  const stored = await store.list().catch(() => []);
  const cards = (...kinds: Entry["kind"][]): HTMLElement => {
    const entries = library.catalogue.filter(({ kind }) => kinds.includes(kind));
    return element("div", { class: "starters" }, ...entries.map(card));
  };
  const steps = library.steps.map(({ title }, number) =>
    element("a", { class: "button", href: `#start=tutorial&step=${number}` }, title),
  );
  const pickZip = (): void => {
    dialog.close();
    pickFiles({ accept: ".zip" }, actions.openZip);
  };
  const where = stored.length
    ? "Projects are kept in this browser only, so download any that matters."
    : "A project is kept here, in this browser, from its first change.";
  const dialog = openDialog(
    "Projects",
    element("h3", {}, "Yours"),
    element("ul", { class: "stored" }, ...stored.map((it) => storedRow(it, actions.id))),
    element(
      "div",
      { class: "row" },
      button("button", pickZip, icon("upload"), "Open a zip…"),
      element("span", { class: "aside" }, where),
    ),
    element("h3", {}, "Start at a step of the tutorial"),
    element("div", { class: "row" }, ...steps),
    element("h3", {}, "Start from the template or an example"),
    cards("template", "example"),
    element("h3", {}, "Start from a game"),
    cards("game"),
  );
  dialog.classList.add("wide");
  dialog.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")) dialog.close();
  });
}
