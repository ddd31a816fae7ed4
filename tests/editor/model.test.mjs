// A user's own model, in the editor.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PROGRAM, folderWith, keepScreenshot, save, startBrowser, startEditor, type, untilState } from './harness.mjs';

const SOURCE = '{ "sinew": 1, "extends": "quadruped", "budget": { "triangles": 3000, "texture": 256 } }';

test('a model gets its clips, and an edit is saved beside its skeleton', async (t) => {
  const cwd = folderWith({ 'source.jsonc': SOURCE });
  execFileSync(PROGRAM, ['build', 'source.jsonc', '-o', 'model.glb'], { cwd });
  execFileSync(PROGRAM, ['new', 'mine.jsonc', '--from', 'model.glb'], { cwd });
  const [editor, browser] = await Promise.all([startEditor(join(cwd, 'mine.jsonc')), startBrowser()]);
  t.after(() => Promise.all([browser.close(), editor.stop()]));
  const page = await browser.newPage({ viewport: { width: 1100, height: 600 } });
  page.setDefaultTimeout(90000);
  await page.goto(editor.address);
  await page.waitForSelector('#clip option[value=spawn]', { state: 'attached' });
  await type(page, 'height', '2');
  await save(page);
  await untilState(page, 'built');
  await keepScreenshot(page, 'model');
  assert.match(readFileSync(join(cwd, 'mine.jsonc'), 'utf8'), /"skeleton"[^]*"height": 2|"height": 2[^]*"skeleton"/);
});
