// `cargo xtask web-speed`: each game's frames a second in Chromium and natively, by CPU time; and
// the sound's gaps and buffer in real time.

import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import {
  BIN,
  closeAll,
  desk,
  exportGame,
  run,
  served,
  simulatedDisplay,
  type Tab,
  visit,
} from "./harness";

const FRAMES = 3000;
const ROUNDS = 5;
const LISTENING_SECONDS = 30;

function nativeSeconds(game: string): number {
  const line = `TIMEFORMAT='%3U %3S'; { time "$0" bench ${game} --frames ${FRAMES} >/dev/null; } 2>&1`;
  const times = execFileSync("bash", ["-c", line, join(BIN, "x4k")], { encoding: "utf8" });
  return times.split(" ").reduce((sum, seconds) => sum + Number(seconds), 0);
}

/** The player's whole turns, with its rewinding and the handing over of samples, but no drawing. */
async function pageSeconds(tab: Tab): Promise<number> {
  const session = await tab.page.context().newCDPSession(tab.page);
  await session.send("Performance.enable");
  const threadTime = async (): Promise<number> => {
    const { metrics } = await session.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "ThreadTime")?.value ?? Number.NaN;
  };
  const start = await threadTime();
  await tab.game.evaluate((frames) => {
    x4k.machine.send("play");
    for (let frame = 0; frame < frames; frame++) x4k.machine.send({ turn: 0 });
  }, FRAMES);
  return (await threadTime()) - start;
}

console.log(
  "| Game | Page, bytes | Native, frames/s | Chromium, frames/s | Ratio |\n|---|--:|--:|--:|--:|",
);
const games: { name: string }[] = JSON.parse(run("x4k", "list", "--json"));
for (const name of process.argv[2]?.split(",") ?? games.map((game) => game.name)) {
  await visit(served(exportGame(name)), { before: [simulatedDisplay] }, async (tab) => {
    await tab.play();
    await tab.game.evaluate(() => x4k.speaker?.want(false));
    let [native, page] = [0, 0];
    for (let round = 0; round < ROUNDS; round++) {
      native = Math.max(native, FRAMES / nativeSeconds(name));
      page = Math.max(page, FRAMES / (await pageSeconds(tab)));
    }
    const { size } = statSync(join(desk, exportGame(name)));
    console.log(
      `| ${name} | ${size} | ${native.toFixed(0)} | ${page.toFixed(0)} | ${(page / native).toFixed(2)} |`,
    );
  });
}

await visit(served(exportGame("tsh")), {}, async (tab) => {
  await tab.play();
  await tab.runsOn(100);
  const line = await tab.game.evaluate(async (seconds): Promise<string> => {
    const { speaker, runner } = x4k;
    if (!speaker) return "there is no sound";
    const { onReport } = speaker;
    const [waits, gaps]: [number[], number[]] = [[], []];
    speaker.onReport = (report) => {
      waits.push(1000 * report.waiting);
      gaps.push(report.gaps);
      onReport(report);
    };
    const [startFrame, start] = [runner.status?.frame ?? 0, performance.now()];
    await new Promise((later) => setTimeout(later, 1000 * seconds));
    const rate = (1000 * ((runner.status?.frame ?? 0) - startFrame)) / (performance.now() - start);
    const mean = waits.reduce((sum, wait) => sum + wait) / waits.length;
    const buffer = `${mean.toFixed(0)} ms of sound waiting on average and ${Math.max(...waits).toFixed(0)} at most`;
    return `${rate.toFixed(2)} frames/s, ${Math.max(...gaps) - Math.min(...gaps)} gaps, ${buffer}`;
  }, LISTENING_SECONDS);
  console.log(`\ntsh for ${LISTENING_SECONDS} s of real time: ${line}`);
});
await closeAll();
