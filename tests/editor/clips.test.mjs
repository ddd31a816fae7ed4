// A creature with a game's whole set of clips, in the editor.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { folderWith, keepScreenshot, startBrowser, startEditor } from './harness.mjs';

const TEXT = '{ "sinew": 1, "extends": "quadruped", "budget": { "triangles": 3000, "texture": 256 }, "motion": { "set": "game" } }';

/** @type {Awaited<ReturnType<typeof startEditor>>} */
let editor;
/** @type {import('playwright-core').Browser} */
let browser;
/** @type {import('playwright-core').Page} */
let page;

before(async () => {
  [editor, browser] = await Promise.all([startEditor(join(folderWith({ 'mine.jsonc': TEXT }), 'mine.jsonc')), startBrowser()]);
  page = await browser.newPage({ viewport: { width: 1100, height: 600 } });
  page.setDefaultTimeout(90000);
  await page.goto(editor.address);
  await page.waitForSelector('#clip option[value=spawn]', { state: 'attached' });
});

after(async () => {
  await browser.close();
  assert.equal(await editor.stop(), 0);
});

/**
 * Stops at a clip's first or last frame, and gives a PNG of the creature in base64.
 * @param {string} clip
 * @param {boolean} atEnd
 */
async function pictureOf(clip, atEnd) {
  await page.selectOption('#clip', clip);
  await page.fill('#frame', atEnd ? ((await page.getAttribute('#frame', 'max')) ?? '') : '0');
  await keepScreenshot(page, `${clip}_${atEnd ? 'end' : 'start'}`);
  const picture = await page.screenshot({ clip: { x: 150, y: 100, width: 400, height: 380 } });
  return picture.toString('base64');
}

/**
 * The share of two pictures' pixels that plainly differ.
 * @param {...string} pictures
 */
function difference(...pictures) {
  return page.evaluate(async (both) => {
    const [one, other] = await Promise.all(both.map(async (text) => {
      const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]));
      const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d'));
      canvas.drawImage(bitmap, 0, 0);
      return canvas.getImageData(0, 0, bitmap.width, bitmap.height).data;
    }));
    return one.filter((value, index) => index % 4 === 0 && Math.abs(value - other[index]) > 24).length / (one.length / 4);
  }, pictures);
}

test('clips are listed under what they do', async () => {
  const groups = Object.fromEntries(await page.$$eval('#clip optgroup', (all) =>
    all.map((group) => [group.getAttribute('label'), [...group.children].map((option) => option.textContent)])));
  assert.deepEqual(groups.Attacks, ['attack', 'attack_2', 'attack_3', 'cast']);
  assert.deepEqual(groups.Deaths, ['death', 'death_2']);
  assert.ok(groups.Going.includes('strafe_left') && groups.Resting.includes('sleep') && groups.Changes.includes('get_up'));
  assert.equal(await page.inputValue('#clip'), 'idle');
});

// The first two end in the pose of idle, and the third starts in that of jump_air.
test('a clip turns and lifts the creature as it says', async () => {
  const standing = await pictureOf('idle', false);
  assert.ok((await difference(standing, await pictureOf('hit', true))) < 0.01);
  assert.ok((await difference(standing, await pictureOf('turn_left', true))) > 0.04);
  assert.ok((await difference(await pictureOf('jump_air', false), await pictureOf('jump_land', false))) > 0.04);
});
