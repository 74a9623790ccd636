// A picture, an animation or a map, in the console's colours.

import { button, element } from "../../ui/dom";
import { type Answer, type Frames, fileOf } from "../../wasm/protocol";

const MAX_ZOOM = 8;
/** What a picture is enlarged to fit. */
const ROOM = { width: 560, height: 420 };
const SHORTEST_FRAME = 20;

export function pictureView(path: string, answer: Answer<Frames>, signal: AbortSignal): Node[] {
  const { width, height, durations, tags } = answer.value;
  const pixels = new Uint8ClampedArray(fileOf(answer, "pixels").buffer);
  const canvas = element("canvas", { role: "img", "aria-label": path });
  Object.assign(canvas, { width, height });
  const fitting = Math.floor(Math.min(ROOM.width / width, ROOM.height / height));
  canvas.style.width = `${width * Math.max(1, Math.min(MAX_ZOOM, fitting))}px`;

  let timer: number | undefined;
  const play = (first: number, last: number, frame = first): void => {
    const length = width * height * 4;
    const image = new ImageData(pixels.subarray(frame * length, (frame + 1) * length), width);
    canvas.getContext("2d")?.putImageData(image, 0, 0);
    clearTimeout(timer);
    if (first === last || signal.aborted) return;
    const next = (): void => play(first, last, frame < last ? frame + 1 : first);
    timer = window.setTimeout(next, Math.max(SHORTEST_FRAME, durations[frame] ?? 0));
  };
  const lastFrame = Math.max(0, durations.length - 1);
  play(0, lastFrame);

  const colours = new Set(new Uint32Array(pixels.buffer));
  colours.delete(0);
  const facts = [`${width}x${height}`, `${colours.size} colour${colours.size === 1 ? "" : "s"}`];
  if (lastFrame) facts.push(`${durations.length} frames`);
  const runs: Frames["tags"] = tags.length ? [["All frames", 0, lastFrame], ...tags] : [];
  const choices = runs.map(([name, first, last]) =>
    button("button", () => play(first, last), name),
  );
  return [
    element("div", { class: "easel", tabindex: "0" }, canvas),
    element("p", { class: "aside" }, facts.join(" · ")),
    element("div", { class: "row" }, ...choices),
  ];
}
