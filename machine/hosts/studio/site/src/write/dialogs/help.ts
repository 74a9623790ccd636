import { element } from "../../ui/dom";
import { openDialog } from "./dialog";

const KEYS: [keys: string[], does: string][] = [
  [["Ctrl+Enter"], "Goes to the game, and back to the code"],
  [["Ctrl+Space"], "Completes a name; Tab or Enter takes it"],
  [["F1"], "Shows the documentation of the name at the cursor"],
  [["F8"], "Goes to the next error in the file"],
  [["Ctrl+F"], "Finds and replaces"],
  [["Ctrl+/"], "Comments lines out, or back in"],
  [["Esc", "Tab"], "Leaves the editor, where Tab alone indents"],
  [["Shift+Tab"], "Leaves the game, where Tab is Select"],
];

const DESKTOP: [what: string, words: string][] = [
  [
    "Borrow checking.",
    " x4k's compiler checks types, but leaves borrows and lifetimes to rustc. A program that runs " +
      "here may still be refused by x4k check.",
  ],
  [
    "Outside crates.",
    " The studio has the SDK, core and the crates inside your project. Others need cargo, as do " +
      "your tests.",
  ],
];

export function showHelp(): void {
  const keys = KEYS.flatMap(([names, does]) => [
    element("dt", {}, ...names.map((name) => element("kbd", {}, name))),
    element("dd", {}, does),
  ]);
  const manual = element("a", { href: "manual/studio.html", target: "_blank" }, "The manual");
  openDialog(
    "Help",
    element("dl", { class: "keys" }, ...keys),
    element("h3", {}, "Left to the desktop"),
    ...DESKTOP.map(([what, words]) => element("p", {}, element("b", {}, what), words)),
    element("p", {}, "Download the project to carry on there. ", manual, " has the rest."),
  );
}
