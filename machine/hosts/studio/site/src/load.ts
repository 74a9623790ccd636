// The site's own files. Every path is relative, so the site works in any folder of any host.

import { XzReadableStream } from "xz-decompress";
import type { Bytes, Modules } from "./wasm/protocol";

const modules = new Map<string, Promise<WebAssembly.Module>>();

export async function load(path: string): Promise<Response> {
  const response = await fetch(path).catch(() => {
    throw new Error(`cannot load ${path}; check the connection`);
  });
  if (!response.ok) throw new Error(`cannot load ${path} (status ${response.status})`);
  return response;
}

export async function loadBytes(path: string): Promise<Bytes> {
  return new Uint8Array(await (await load(path)).arrayBuffer());
}

export async function loadText(path: string): Promise<string> {
  return (await load(path)).text();
}

export async function loadJson<T>(path: string): Promise<T> {
  return (await load(path)).json();
}

/** They come packed, as many static hosts would not compress them. */
async function compile(name: string): Promise<WebAssembly.Module> {
  const packed = await (await load(`${name}.wasm.xz`)).blob();
  const unpacked = new Response(new XzReadableStream(packed.stream()));
  return WebAssembly.compile(await unpacked.arrayBuffer());
}

/** Each is compiled once. One that did not load is tried again the next time. */
export function loadModule(name: keyof Modules | "player"): Promise<WebAssembly.Module> {
  const module = modules.get(name) ?? compile(name);
  modules.set(name, module);
  module.catch(() => modules.delete(name));
  return module;
}
