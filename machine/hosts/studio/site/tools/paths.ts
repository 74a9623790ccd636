// These scripts run in the folder of package.json.

import { resolve } from "node:path";

export function inRepository(path: string): string {
  return resolve("../../../..", path);
}

export const SITE = process.env.X4K_SITE ?? inRepository("target/site");
