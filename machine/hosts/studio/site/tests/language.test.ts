// What the editor knows of the SDK and of a game's own source.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { outline } from "../src/language/outline";
import { Scope } from "../src/language/scope";
import { inRepository } from "../tools/paths";
import { readSdk } from "../tools/sdk";

const sdk = readSdk();
const read = (path: string): string => readFileSync(inRepository(`machine/guest/${path}`), "utf8");
const own = [
  ...outline(read("template/src/lib.rs"), "crate").items,
  ...outline(read("template/src/rules.rs"), "rules").items,
];
const scope = new Scope(sdk, own);

test("every documented function of the SDK's public modules is listed", () => {
  const files = readdirSync(inRepository("machine/guest/sdk/src"), { recursive: true }).map(String);
  const modules = sdk.items.filter(({ parent, kind }) => parent === "x4k_sdk" && kind === "module");
  let count = 0;
  for (const { name: module } of modules) {
    for (const file of files.filter((it) => new RegExp(`^${module}(\\.rs|/\\w+\\.rs)$`).test(it))) {
      if (/^(sound\/format|math\/portable)/.test(file)) continue;
      const documented = /^ {0,4}\/\/\/.*\n *pub (?:const |unsafe )*fn (\w+)/gm;
      for (const [, name] of read(`sdk/src/${file}`).matchAll(documented)) {
        const isIt = (item: (typeof sdk.items)[number]) =>
          item.name === name && item.module.includes(module);
        assert.ok(
          sdk.items.some((item) => isIt(item) && item.html),
          `${name} in ${file}`,
        );
        count++;
      }
    }
  }
  assert.ok(count > 200, `only ${count} were looked for`);
  for (const hidden of ["calls", "formats", "STAND_IN", "from_score"])
    assert.ok(!sdk.items.some(({ name }) => name === hidden), hidden);
});

for (const [before, offered, withheld] of [
  ["", "sprites Colour text draw_sky Game trace", "put step Body registers"],
  ["use x4k_sdk::maps::Body;\n", "Body", "Contacts"],
  ["x4k_sdk::", "maps prelude Fixed patterns", "put calls"],
  ["sprites::", "put put_centred Sprite", "flip_x"],
  ["math::", "Fixed Angle", "floor"],
  ["debug::", "println dbg trace", "send"],
  ["Buttons::", "A START", "Buttons"],
  ["Event::", "Caught Missed", "step"],
  ["ART.", "load sprite", "play"],
  ["ART.sprite(f(1))\n    .", "flip_x", "load new"],
  ["text!(   ).show().", "number", "show"],
  ["music!( ).", "play", "play_transposed"],
  ["let mut game = Game::new();\ngame.", "step ship_x", "new"],
  ["fn f(game: &Game) { for star in &game.stars { star.y.", "floor", "x"],
  ["fn f(game: &Game) { game.stars[0].", "x y", "lives"],
  ["impl Game {\n fn f(&self) { self.fall_speed.", "floor", "step"],
  ["let a = a.b;\na.", "", "load floor"],
  ["0..", "Fixed", "floor"],
] as const) {
  test(`what may follow ${JSON.stringify(before)}`, () => {
    const names = scope.candidates(before).map(({ name }) => name);
    assert.deepEqual(
      offered.split(" ").filter((name) => name && !names.includes(name)),
      [],
    );
    assert.deepEqual(
      withheld.split(" ").filter((name) => names.includes(name)),
      [],
    );
  });
}

test("a macro is told from the module of its name", () => {
  assert.equal(scope.find("text", '!("')?.signature, "text!(markup, options?)");
  assert.equal(scope.find("text", "::")?.kind, "module");
  assert.match(scope.find("patterns", "!(")?.html ?? "", /<td><code>frame WxH/);
});
