// Work done in the page is not lost, and reaches only its own file. Each test has a file, a server and a browser profile
// of its own.
import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { control, folderWith, keepScreenshot, numberBox, save, startBrowser, startEditor, type, untilShown, untilState } from './harness.mjs';

const FAMILY = `{
  "sinew": 1, "extends": "humanoid", "budget": { "triangles": 2000, "texture": 128 },
  "limbs": { "arm": { "digits": null }, "leg": { "digits": null } },
  "motion": { "clips": null },
}`;
const TEXT = `{
  "sinew": 1,
  "extends": "family.jsonc",
  "height": 2,
  "head": { "scale": 1.1 },
  "skin": { "colour": [0.50, 0.3, /* blue */ 0.2] },
}
`;

/** @type {import('playwright-core').Browser} */
let browser;
before(async () => (browser = await startBrowser()));
after(() => browser.close());

/** @param {import('node:test').TestContext} t */
async function open(t, text = TEXT) {
  const folder = folderWith({ 'family.jsonc': FAMILY, 'mine.jsonc': text });
  const file = join(folder, 'mine.jsonc');
  let editor = await startEditor(file);
  const profile = await browser.newContext({ viewport: { width: 1000, height: 560 } });
  /** @type {Error[]} */
  const errors = [];
  profile.setDefaultTimeout(90000);
  profile.on('weberror', (error) => errors.push(error.error()));
  profile.on('dialog', (dialog) => dialog.accept());
  t.after(async () => {
    await Promise.all([profile.close(), editor.stop()]);
    assert.deepEqual(errors, []);
  });
  async function openTab() {
    const tab = await profile.newPage();
    await tab.goto(editor.address);
    await untilState(tab, 'built');
    return tab;
  }
  /** @param {string} other */
  async function serve(other) {
    await editor.stop();
    editor = await startEditor(other, Number(new URL(editor.address).port));
  }
  return { page: await openTab(), file, read: () => readFileSync(file, 'utf8'), openTab, serve };
}

test('a change outlives a misspelt, half-written, emptied and missing file', async (t) => {
  const { page, file, read } = await open(t);
  await type(page, 'head.scale', '1.4');
  /** @type {[string | undefined, RegExp][]} */
  const states = [[TEXT.replace('"head"', '"haed"'), /unknown key "haed"/], [TEXT.slice(0, 60), /mine\.jsonc:\d/], [undefined, /cannot read/],
    ['', /empty|ends/], ['{}', /version is missing/]];
  for (const [text, complaint] of states) {
    if (text === undefined) rmSync(file);
    else writeFileSync(file, text);
    await page.locator('#error', { hasText: complaint }).waitFor();
    if (text?.includes('haed')) await keepScreenshot(page, 'set-aside');
  }
  writeFileSync(file, TEXT);
  await untilState(page, 'built');
  assert.equal(await numberBox(page, 'head.scale').inputValue(), '1.4');
  assert.ok(await page.isHidden('#aside'));
  await save(page);
  assert.equal(read(), TEXT.replace('1.1', '1.4'));
});

test('changes never reach another file served on the same port, and come back with their own', async (t) => {
  const { page, file, read, openTab, serve } = await open(t);
  const other = join(folderWith({ 'family.jsonc': FAMILY, 'mine.jsonc': TEXT }), 'mine.jsonc');
  await type(page, 'head.scale', '1.4');
  await serve(other);
  await page.keyboard.press('Control+s');
  await page.locator('#notice', { hasText: /Nothing was saved.*another file/ }).waitFor();
  await page.locator('#error', { hasText: 'changes here are kept' }).waitFor();
  await keepScreenshot(page, 'another-file');
  assert.equal(readFileSync(other, 'utf8'), TEXT);
  const tab = await openTab();
  assert.ok(await tab.isDisabled('#save'));
  await tab.close();
  await serve(file);
  await untilState(page, 'built');
  await save(page);
  assert.equal(read(), TEXT.replace('1.1', '1.4'));
});

test('changes outlive their tab, and every tab on the file has the same ones', async (t) => {
  const { page, file, read, openTab, serve } = await open(t);
  await type(page, 'head.scale', '1.4');
  await serve(join(folderWith({ 'family.jsonc': FAMILY, 'other.jsonc': TEXT }), 'other.jsonc'));
  await page.reload();
  await page.locator('#name', { hasText: 'other.jsonc' }).waitFor();
  await serve(file);
  await page.locator('#notice', { hasText: 'brought back' }).waitFor();
  await page.click('#undo');
  assert.ok(await page.isDisabled('#save'));
  await page.click('#redo');
  const tab = await openTab();
  await type(tab, 'height', '2.2');
  await untilShown(page, 'height', '2.2');
  await tab.close();
  await save(page);
  assert.equal(read(), TEXT.replace('1.1', '1.4').replace('2,', '2.2,'));
});

test('a colour changed in both places is one of the two, and the user chooses which', async (t) => {
  const { page, file, read } = await open(t);
  await type(page, 'skin.colour', '0.9');
  writeFileSync(file, TEXT.replace('0.2]', '0.8]'));
  await page.locator('#aside', { hasText: 'skin.colour' }).waitFor();
  assert.equal(await numberBox(page, 'skin.colour').inputValue(), '0.5');
  await keepScreenshot(page, 'both-changed');
  await page.click('#aside-use');
  await save(page);
  assert.equal(read(), TEXT.replace('0.50', '0.9'));

  await type(page, 'skin.colour', '0.1');
  writeFileSync(file, TEXT);
  await page.click('#aside-discard');
  assert.ok(await page.isHidden('#aside'));
  assert.ok(await page.isDisabled('#save'));
});

test('Reset takes away what setting the key added, before a save and after one', async (t) => {
  const { page, read } = await open(t);
  const key = 'limbs.arm.claws.length';
  await type(page, key, '3');
  await control(page, key).getByRole('button', { name: 'Reset' }).click();
  assert.ok(await page.isDisabled('#save'));
  await type(page, key, '3');
  await save(page);
  await control(page, key).getByRole('button', { name: 'Reset' }).click();
  await save(page);
  assert.equal(read(), TEXT);
});

test('a key that is reset shows what it inherits at once, so its old value can be entered again', async (t) => {
  const { page } = await open(t);
  await type(page, 'head.blend', '0.9');
  await untilState(page, 'built');
  await page.route(/\/build\b/, () => {});
  await control(page, 'head.blend').getByRole('button', { name: 'Reset' }).click();
  assert.notEqual(await numberBox(page, 'head.blend').inputValue(), '0.9');
  await type(page, 'head.blend', '0.9');
  assert.ok(await page.isEnabled('#save'));
});

test('setting a key clears the one that it excludes, in this file or in one that it extends', async (t) => {
  const { page, file, read } = await open(t);
  await type(page, 'length', '0.5');
  await save(page);
  assert.equal(read(), TEXT.replace('  "height": 2,\n', '').replace(/}\n$/, '  "length": 0.5,\n}\n'));
  writeFileSync(join(file, '..', 'family.jsonc'), FAMILY.replace('1,', '1, "length": 0.4,'));
  await control(page, 'length').getByRole('button', { name: 'Reset' }).click();
  await untilShown(page, 'length', '0.4');
  await type(page, 'height', '1.5');
  await page.locator('#status[data-state="built"]', { hasText: '1.50 m tall' }).waitFor();
  await save(page);
  assert.match(read(), /"length": null,\n {2}"height": 1\.5,/);
});

test('Save refuses changes that do not build, says why, and keeps them', async (t) => {
  const { page, read } = await open(t);
  await type(page, 'height', '2.2');
  await page.fill('#search', 'head.on');
  await control(page, 'head.on').locator('input').fill('Nowhere');
  await page.keyboard.press('Control+s');
  await page.locator('#notice', { hasText: /Nothing was saved.*Nowhere/ }).waitFor();
  await keepScreenshot(page, 'refused');
  assert.equal(read(), TEXT);
  await page.click('#undo');
  await save(page);
  assert.equal(read(), TEXT.replace('2,', '2.2,'));
});

test('typing is not cut short when the file gains a part', async (t) => {
  const { page, file, read } = await open(t);
  await numberBox(page, 'height').selectText();
  await page.keyboard.type('2.');
  const longer = TEXT.replace('  "head"', '  "flesh": { "hump": { "on": "Nowhere" } },\n  "head"');
  writeFileSync(file, longer);
  await untilState(page, 'error');
  writeFileSync(file, longer.replace('Nowhere', 'Chest'));
  await untilState(page, 'built');
  await page.keyboard.type('5');
  await page.keyboard.press('Control+s');
  await page.locator('#save:disabled', { hasText: /^Save$/ }).waitFor();
  assert.equal(read(), longer.replace('Nowhere', 'Chest').replace('2,', '2.5,'));
});

test('Ctrl-Z in a box undoes what was typed or set in that box, and nothing else', async (t) => {
  const { page } = await open(t);
  await type(page, 'height', '2.2');
  await type(page, 'seed', '7');
  await page.fill('#search', '');
  const values = () => Promise.all(['height', 'seed'].map((path) => numberBox(page, path).inputValue()));
  await numberBox(page, 'height').focus();
  await page.keyboard.type('5');
  for (const [keys, height] of [['Control+z', '2.2'], ['Control+z', '2'], ['Control+z', '2'], ['Control+Shift+z', '2.2']]) {
    await page.keyboard.press(keys);
    assert.deepEqual(await values(), [height, '7']);
  }
  await numberBox(page, 'seed').fill('8');
  await page.focus('#search');
  for (let i = 0; i < 4; i++) await page.keyboard.press('Control+z');
  await page.fill('#search', '');
  assert.deepEqual(await values(), ['2.2', '8']);
});
