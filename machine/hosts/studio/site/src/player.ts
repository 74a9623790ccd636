// The web player, with the site's copies of its parts.

import { Player, type PlayerOptions } from "../../../web/page/src/player";
import { loadModule, loadText } from "./load";

export const WORKLET_URL = "worklet.js";

/** `notices` are the game's own. */
export async function createPlayer(
  parent: HTMLElement,
  options: Omit<PlayerOptions, "module" | "workletUrl">,
): Promise<Player> {
  const [module, own] = await Promise.all([loadModule("player"), loadText("player-notices.txt")]);
  const notices = `${options.notices}\n\n${own}`.trimStart();
  return Player.create(parent, { ...options, module, workletUrl: WORKLET_URL, notices });
}
