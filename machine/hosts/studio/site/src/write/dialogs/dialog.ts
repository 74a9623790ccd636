import { showDialog } from "../../../../../web/page/src/ui/dialog";
import "./dialogs.css";

/** The player's kind of dialog, over the whole page. */
export function openDialog(title: string, ...contents: Node[]): HTMLDialogElement {
  return showDialog(document.body, title, contents);
}
