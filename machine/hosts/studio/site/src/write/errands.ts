import { Tool } from "../wasm/tool";

/** A second compiler for previews and zip files, so that they need not wait for a build. */
export const errands = Tool.of("compiler");
