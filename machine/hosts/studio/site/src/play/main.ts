// The Play page: the bundled games, and any cartridge that is dropped on it. It loads no compiler.

import "../site.css";
import { controlsTable } from "../../../../web/page/src/ui/controls";
import { type Entry, pathOf, pictureOf } from "../catalogue";
import { loadBytes, loadJson, loadText } from "../load";
import { button, byId, element, meter } from "../ui/dom";
import { acceptDrops, pickFiles } from "../ui/drop";
import { icon } from "../ui/icons";
import { complain } from "../ui/toast";
import { type Game, Theatre } from "./theatre";
import "./play.css";

const BUDGET = 4096;

function card(entry: Entry): HTMLElement {
  const { name, label, stored } = entry;
  const play = element(
    "a",
    { class: "poster", href: `#${name}`, "aria-label": `Play ${label.title}` },
    pictureOf(entry),
    element("span", { class: "button primary" }, icon("play"), "Play"),
  );
  const source = element(
    "a",
    { class: "button", href: `write.html#start=${name}`, "aria-description": label.title },
    icon("code"),
    "View source",
  );
  const bytes = element("span", {}, element("b", {}, String(stored)), ` of ${BUDGET} bytes`);
  return element(
    "article",
    { class: "game" },
    play,
    element("h3", {}, label.title),
    element("p", {}, label.description),
    controlsTable(label.controls),
    element("footer", {}, element("p", { class: "budget" }, meter(stored / BUDGET), bytes), source),
  );
}

async function gameOf(entry: Entry): Promise<Game> {
  const [cartridge, ...notices] = await Promise.all([
    loadBytes(pathOf(entry, "cartridge.x4k")),
    ...entry.notices.map((path) => loadText(pathOf(entry, `project/${path}`))),
  ]);
  return { cartridge, notices: notices.join("\n\n"), source: `write.html#start=${entry.name}` };
}

async function main(): Promise<void> {
  const games = (await loadJson<Entry[]>("catalogue.json")).filter(({ kind }) => kind === "game");
  const theatre = new Theatre();
  const take = ([file]: File[]): unknown =>
    file && theatre.showFile(file).catch(complain(`${file.name} cannot be played`));
  const pick = (): void => pickFiles({ accept: ".x4k" }, take);
  byId("own").append(button("button", pick, icon("upload"), "Choose a cartridge…"));
  byId("games").prepend(...games.map(card));
  acceptDrops(take);

  // After a click the game may start at once, with sound. A link from elsewhere shows its cover.
  const follow = (starts: boolean): void => {
    const entry = games.find(({ name }) => location.hash === `#${name}`);
    if (entry) theatre.show(gameOf(entry), starts).catch(complain("That game cannot be played"));
    else theatre.close();
  };
  addEventListener("hashchange", () => follow(true));
  follow(false);
}

main().catch(complain("The games cannot be listed"));
