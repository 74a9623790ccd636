// A canvas with one pixel for each of the display's, which shows one of the player's surfaces.

import type { Place } from "./protocol";

/** How many of the display's pixels make one of the surface's, on a canvas of this many. */
export type Zoom = (width: number, height: number) => number;

/** Whole, so that dots stay even. It keeps the menu readable on a dense display. */
export const gameZoom: Zoom = (width, height) =>
  Math.max(1, Math.floor(Math.min(devicePixelRatio, width / 560, height / 380)));

/** The inspector needs 1120x700. A fraction softens its text, which shows only on a coarse display. */
export const inspectorZoom: Zoom = (width, height) => {
  const fitting = Math.min(devicePixelRatio, width / 1120, height / 700);
  return fitting >= 1 && devicePixelRatio < 2 ? Math.floor(fitting) : fitting;
};

function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext("2d", { alpha: false });
  if (!context) throw new Error("this browser cannot draw on a canvas");
  return context;
}

/** Setting a canvas's size clears and reallocates it, even if that is the same. */
function resize(canvas: HTMLCanvasElement, width: number, height: number): boolean {
  if (canvas.width === width && canvas.height === height) return false;
  canvas.width = width;
  canvas.height = height;
  return true;
}

export function canvasOf(
  image: ImageData,
  canvas = document.createElement("canvas"),
): HTMLCanvasElement {
  resize(canvas, image.width, image.height);
  contextOf(canvas).putImageData(image, 0, 0);
  return canvas;
}

export class Screen {
  readonly canvas = document.createElement("canvas");
  #source = document.createElement("canvas");
  #enlarged = document.createElement("canvas");
  #zoomFor: Zoom;
  #zoom = 1;

  constructor(zoom: Zoom) {
    this.#zoomFor = zoom;
  }

  /** Follows the canvas's size on the page. Returns whether that cleared it. */
  fit(): boolean {
    const { left, right, top, bottom } = this.canvas.getBoundingClientRect();
    // The browser snaps each edge to the display's pixels.
    const span = (from: number, to: number): number =>
      Math.max(1, Math.round(to * devicePixelRatio) - Math.round(from * devicePixelRatio));
    const [width, height] = [span(left, right), span(top, bottom)];
    this.#zoom = this.#zoomFor(width, height);
    return resize(this.canvas, width, height);
  }

  /** In the surface's pixels. */
  get size(): [width: number, height: number] {
    // An inspector squeezed to a sliver would ask for a huge surface.
    const side = (pixels: number): number => Math.min(4096, Math.floor(pixels / this.#zoom + 1e-6));
    return [side(this.canvas.width), side(this.canvas.height)];
  }

  /** The pixel of the surface that lies under a pointer. */
  pixelUnder({ clientX, clientY }: MouseEvent): [x: number, y: number] {
    const { left, top } = this.canvas.getBoundingClientRect();
    const scaled = (offset: number): number => Math.floor((offset * devicePixelRatio) / this.#zoom);
    return [scaled(clientX - left), scaled(clientY - top)];
  }

  /** Dots stay sharp at any size, with at most one blended pixel between them. */
  show(image: ImageData, place: Place): void {
    const [left, top, width, height] = place.map((side) => Math.round(side * this.#zoom)) as Place;
    const [across, down] = [Math.ceil(width / image.width), Math.ceil(height / image.height)];
    const isEven = across * image.width === width && down * image.height === height;
    let source = canvasOf(image, this.#source);
    if (!isEven && across * down > 1) {
      resize(this.#enlarged, across * image.width, down * image.height);
      const enlarged = contextOf(this.#enlarged);
      enlarged.imageSmoothingEnabled = false;
      enlarged.drawImage(source, 0, 0, this.#enlarged.width, this.#enlarged.height);
      source = this.#enlarged;
    }
    const context = contextOf(this.canvas);
    context.fillRect(0, 0, this.canvas.width, this.canvas.height);
    context.imageSmoothingEnabled = !isEven;
    context.drawImage(source, left, top, width, height);
  }
}
