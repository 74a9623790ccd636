// docs/tutorial.md, a step at a time. The site's build cuts it up.

import { builtProse, button, element } from "../../ui/dom";

export interface Step {
  title: string;
  /** It has a `figure` with the class `listing` for each of the listings. */
  html: string;
  listings: [path: string, text: string][];
}

export interface TutorialActions {
  /** Puts a listing into the project. */
  use(path: string, text: string): void;
  onStep(number: number): void;
}

export class Tutorial {
  readonly element = element("div", { class: "tutorial" });
  #steps: Step[];
  #actions: TutorialActions;

  constructor(steps: Step[], first: number, actions: TutorialActions) {
    this.#steps = steps;
    this.#actions = actions;
    this.#show(steps[first] ? first : 0);
  }

  /** Returns the heading. */
  #show(number: number): HTMLElement {
    const { title, html, listings } = this.#steps[number] as Step;
    const prose = builtProse(html);
    const figures = prose.querySelectorAll(".listing");
    listings.forEach(([path, text], index) => {
      const use = button("button", () => this.#actions.use(path, text), `Put this in ${path}`);
      figures[index]?.prepend(element("figcaption", {}, use));
    });
    const turn = (to: number, className: string, label: string): HTMLElement[] => {
      const onClick = (): void => {
        this.#show(to).focus();
        this.element.scrollTop = 0;
        this.#actions.onStep(to);
      };
      const step = this.#steps[to];
      return step ? [button(className, onClick, label.replace("%", step.title))] : [];
    };
    const heading = element("h2", { tabindex: "-1" }, title);
    const turns = [
      ...turn(number - 1, "button", "← Back"),
      ...turn(number + 1, "button primary", "% →"),
    ];
    this.element.replaceChildren(heading, prose, element("footer", {}, ...turns));
    return heading;
  }
}
