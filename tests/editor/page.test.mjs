// The editor as a person uses it, in one browser window of a laptop's size. The tests run in order.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { control, folderWith, keepScreenshot, PROGRAM, save, startBrowser, startEditor, type, untilShown, untilState } from './harness.mjs';

const MARKUP = '<img src=x onerror=alert(1)>';
const FAMILY = `{
  "sinew": 1,
  "extends": "humanoid",
  "budget": { "triangles": 3000, "texture": 256 },
  "limbs": { "arm": { "digits": null }, "leg": { "digits": null } },
}
`;
const TEXT = `// A test creature.
{
  "sinew": 1,
  "extends": "family.jsonc",
  "height": 2.0,   // as tall as a door
  "head": { "mouth": { "gape": 35 } },
  /* Kept lean. */
  "anatomy": {
    "muscle": 1, // for now
  },
  "flesh": { "${MARKUP}": { "on": "Chest", "size": 0.3 } },
}
`;
const folder = folderWith({ 'family.jsonc': FAMILY, 'mine.jsonc': TEXT });
const [file, family] = [join(folder, 'mine.jsonc'), join(folder, 'family.jsonc')];

/** @type {Awaited<ReturnType<typeof startEditor>>} */
let editor;
/** @type {import('playwright-core').Browser} */
let browser;
/** @type {import('playwright-core').Page} */
let page;
/** @type {string[]} Errors in the page, and requests to anywhere else. */
const mishaps = [];

before(async () => {
  [editor, browser] = await Promise.all([startEditor(file), startBrowser()]);
  page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  page.on('pageerror', (error) => mishaps.push(error.message));
  page.on('console', (message) => message.type() === 'error' && mishaps.push(message.text()));
  page.on('request', (request) => request.url().replace('blob:', '').startsWith(editor.address) || mishaps.push(request.url()));
  page.setDefaultTimeout(90000);
  await page.goto(editor.address);
});

after(async () => {
  await browser.close();
  assert.equal(await editor.stop(), 0);
});

/** A part of the picture that no panel covers. */
const picture = () => page.screenshot({ clip: { x: 330, y: 130, width: 300, height: 300 } });
/** @param {string} words */
const untilBuiltWith = (words) => page.locator('#status[data-state="built"]', { hasText: words }).waitFor();

test('it loads the creature, with controls that show units, help and the values in use', async () => {
  await untilBuiltWith('2.00 m tall');
  assert.equal(await page.textContent('#name'), 'mine.jsonc');
  assert.match(await control(page, 'height').innerText(), /metres[^]*Scales the whole/);
  await page.click('details[data-path="budget"] > summary');
  assert.equal(await control(page, 'budget.triangles').locator('input[type=number]').inputValue(), '3000');
  await page.click('details[data-path="anatomy"] > summary');
  await keepScreenshot(page, 'loaded');
});

test('names stay text', async () => {
  await page.fill('#search', 'onerror size');
  assert.ok((await page.innerText('#controls')).includes(`flesh.${MARKUP}.size`));
  assert.equal(await page.locator('img').count(), 0);
  await page.fill('#search', '');
});

test('a clip plays, pauses and scrubs', async () => {
  const standing = await picture();
  await page.selectOption('#clip', 'walk');
  await page.waitForFunction(() => !document.getElementById('frame-text')?.textContent?.startsWith('0 '));
  await page.click('#play');
  assert.equal(await page.textContent('#play'), 'Play');
  await page.fill('#frame', '7');
  assert.match(await page.innerText('#frame-text'), /^7 \//);
  assert.notDeepEqual(await picture(), standing);
});

test('each overlay, the jaw and an orbit change the picture', async () => {
  const plain = await picture();
  for (const name of ['bones', 'balls', 'triangles', 'weights']) {
    await page.check(`#show-${name}`);
    assert.notDeepEqual(await picture(), plain, name);
    await keepScreenshot(page, name);
    await page.uncheck(`#show-${name}`);
  }
  assert.deepEqual(await picture(), plain);
  await page.click('#look-face');
  await page.fill('#jaw', '0.01');
  const shut = await page.locator('#canvas').screenshot();
  await page.fill('#jaw', '1');
  assert.notDeepEqual(await page.locator('#canvas').screenshot(), shut);
  await keepScreenshot(page, 'jaw');
  await page.uncheck('#hold-jaw');
  await page.click('#look-whole');
  await page.mouse.move(400, 400);
  await page.mouse.down();
  await page.mouse.move(440, 400);
  await page.mouse.up();
  assert.notDeepEqual(await picture(), plain);
});

test('a drag shows drafts and then the full build, and is undone in one step', async () => {
  const lean = await picture();
  const slider = control(page, 'anatomy.muscle').locator('input[type=range]');
  const box = control(page, 'anatomy.muscle').locator('input[type=number]');
  await slider.scrollIntoViewIfNeeded();
  const { x, y, width, height } = (await slider.boundingBox()) ?? assert.fail('no slider');
  const states = await page.evaluateHandle(() => {
    const [seen, status] = [new Set(), /** @type {HTMLElement} */ (document.getElementById('status'))];
    new MutationObserver(() => seen.add(status.dataset.state)).observe(status, { attributes: true });
    return seen;
  });
  await page.mouse.move(x + width / 3, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 0.7 * width, y + height / 2, { steps: 4 });
  await page.waitForFunction((seen) => seen.has('draft'), states);
  await keepScreenshot(page, 'dragging');
  await page.mouse.up();
  await untilState(page, 'built');
  assert.ok(Number(await box.inputValue()) > 1.8);
  assert.notDeepEqual(await picture(), lean);
  assert.equal(readFileSync(file, 'utf8'), TEXT);
  await page.keyboard.press('Control+z');
  await untilState(page, 'built');
  assert.equal(await box.inputValue(), '1');
  assert.deepEqual(await picture(), lean);
  assert.ok(await page.isDisabled('#save'));
});

const SAVED = TEXT.replace('2.0,', '2.2,').replace('// for now\n', '// for now\n    "fat": 0.5,\n');

test('saving writes only the changed values, and the download is what sinew build then writes', async () => {
  await type(page, 'height', '2.2');
  await type(page, 'anatomy.fat', '0.5');
  await save(page);
  assert.equal(readFileSync(file, 'utf8'), SAVED);
  assert.equal(readFileSync(family, 'utf8'), FAMILY);
  await untilBuiltWith('2.20 m tall');
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
  spawnSync(PROGRAM, ['build', file, '--force', '-o', join(folder, 'mine.glb')]);
  assert.equal(download.suggestedFilename(), 'mine.glb');
  assert.ok(readFileSync(await download.path()).equals(readFileSync(join(folder, 'mine.glb'))));
});

test('an outside edit rebuilds the view, wins its own keys and keeps the other unsaved changes', async () => {
  await type(page, 'seed', '7');
  await type(page, 'height', '2.4');
  await untilBuiltWith('2.40 m tall');
  writeFileSync(file, SAVED.replace('2.2,', '1.9,'));
  await untilBuiltWith('1.90 m tall');
  assert.match(await page.innerText('#aside'), /height: 2\.4 here, 1\.9 in the file/);
  await save(page);
  assert.equal(readFileSync(file, 'utf8'), SAVED.replace('2.2,', '1.9,').replace(/\n}\n$/, '\n  "seed": 7,\n}\n'));
  await page.click('#aside-discard');
});

test('an edit to a file that it extends rebuilds the view', async () => {
  writeFileSync(family, FAMILY.replace('3000', '2600'));
  await untilShown(page, 'budget.triangles', '2600');
  await untilState(page, 'built');
});

test('an error shows its line and leaves the last good creature, until it is mended', async () => {
  const [good, shown] = [readFileSync(file, 'utf8'), await picture()];
  writeFileSync(file, good.replace('"height"', `"${MARKUP}"`));
  await untilState(page, 'error');
  assert.match(await page.innerText('#error'), /mine\.jsonc:5:3: unknown key[^]*5 \| +"<img.*as tall as a door/);
  assert.deepEqual(await picture(), shown);
  assert.ok(await page.isDisabled('#download'));
  await keepScreenshot(page, 'error');
  writeFileSync(file, good.replace('1.9,', '2.1,'));
  await untilBuiltWith('2.10 m tall');
  assert.ok(await page.isHidden('#error'));
});

test('a refused shape is shown as its balls, until it is mended', async () => {
  const [good, shown] = [readFileSync(file, 'utf8'), await picture()];
  writeFileSync(file, good.replace('"size": 0.3', '"size": 0.6, "offset": [3, -4, 3]'));
  await untilState(page, 'error');
  assert.match(await page.innerText('#status'), /its balls/);
  assert.notDeepEqual(await picture(), shown);
  await keepScreenshot(page, 'balls');
  writeFileSync(file, good);
  await untilState(page, 'built');
});

test('a click on a finding goes to its clip, its frame and its place', async () => {
  const spike = '"pieces": { "loose": { "on": "LowerArm", "bone": "Hips" } },\n  "head"';
  writeFileSync(file, TEXT.replace('"head"', spike));
  const finding = page.locator('#findings .check button', { hasText: /piece\.gap.*, frame [1-9]/ }).last();
  const [, clip, frame] = /in (\w+), frame (\d+)/.exec(await finding.innerText()) ?? [];
  await untilState(page, 'built');
  await finding.click();
  assert.equal(await page.inputValue('#clip'), clip);
  assert.equal(await page.inputValue('#frame'), frame);
  const ringed = await page.locator('#canvas').screenshot();
  await keepScreenshot(page, 'finding');
  await page.dispatchEvent('#frame', 'input');
  assert.notDeepEqual(await page.locator('#canvas').screenshot(), ringed);
});

test('a limb file, a turn, the age, and a layer with its tint and its when can all be set and saved', async () => {
  writeFileSync(file, TEXT.replace('2.0,', '1.8,'));
  await untilBuiltWith('1.80 m tall');
  await page.fill('#search', 'limbs.leg.extends');
  await control(page, 'limbs.leg.extends').locator('input').fill('hoofed_hind');
  await page.keyboard.press('Enter');
  const layer = 'limbs.leg.layers.hoof';
  await type(page, `${layer}.tint`, '0.5');
  await type(page, `${layer}.when.age`, '0.2');
  await control(page, `${layer}.when.age`).getByRole('button', { name: 'Part' }).click();
  await control(page, `${layer}.when.age`).locator('input[type=number]').last().fill('0.8');
  await page.keyboard.press('Enter');
  await type(page, 'limbs.arm.turn', '10');
  await type(page, 'anatomy.age', '0.5');
  await save(page);
  await untilState(page, 'built');
  const saved = readFileSync(file, 'utf8');
  assert.match(saved, /"age": 0\.5/);
  assert.match(saved, /"leg": { "extends": "hoofed_hind", "layers": { "hoof": { "tint": 0\.5, "colour": null, "when": { "age": \[0\.2, 0\.8] } } } }/);
  assert.match(saved, /"arm": { "turn": \[10, 0, 0] }/);
});

test('the page raised no error and asked nothing of any other address', () => {
  assert.deepEqual(mishaps, []);
});
