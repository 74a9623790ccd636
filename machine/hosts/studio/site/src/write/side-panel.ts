// Under the game: the tutorial, the SDK, where the bytes went, and what the game has printed.

import { element } from "../ui/dom";
import { Tabs } from "../ui/tabs";
import type { SizeReport } from "../wasm/protocol";
import type { Library } from "./library";
import { describeSize } from "./panels/bytes";
import { Output } from "./panels/output";
import { referencePanel } from "./panels/reference";
import { Tutorial, type TutorialActions } from "./panels/tutorial";
import type { GoTo } from "./status";
import "./panels/panels.css";

const TITLES = { tutorial: "Tutorial", sdk: "SDK", bytes: "Bytes", output: "Output" };

export class SidePanel {
  readonly element: HTMLElement;
  readonly output = new Output();
  #bytes = element("div", { class: "bytes" });
  #tabs: Tabs<keyof typeof TITLES>;

  /** It starts with the tutorial if it is given a step. */
  constructor(library: Library, step: number | undefined, actions: TutorialActions) {
    const panels = {
      tutorial: new Tutorial(library.steps, step ?? 0, actions).element,
      sdk: referencePanel(library.sdk),
      bytes: this.#bytes,
      output: this.output.element,
    };
    const body = element("div", { class: "panel-body", role: "tabpanel" });
    body.append(...Object.values(panels));
    this.#tabs = new Tabs("Guides and reports", TITLES, (chosen) => {
      for (const panel of Object.values(panels)) panel.hidden = panel !== panels[chosen];
      body.setAttribute("aria-label", TITLES[chosen]);
      this.output.follow();
    });
    this.#tabs.choose(step === undefined ? "sdk" : "tutorial");
    this.element = element("section", { class: "panel" }, this.#tabs.element, body);
  }

  print(text: string): void {
    this.output.print(text);
    this.#tabs.markUnread("output");
  }

  showSize(size: SizeReport, goTo: GoTo): void {
    this.#bytes.replaceChildren(...describeSize(size, goTo));
  }
}
