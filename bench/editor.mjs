// Times a dragged control's draft, from the slider's event until the new creature is on the page's stage, beside the
// whole process of `sinew build --draft`. Needs `npm ci --prefix tests/editor`.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { findChromium, folderWith, PROGRAM, ROOT, startBrowser, startEditor, untilState } from '../tests/editor/harness.mjs';

const ROUNDS = 15;
const file = process.argv[2] ?? join(ROOT, 'examples', 'monster.jsonc');

/** @param {number[]} values */
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** @param {string} output */
function timeCommand(output) {
  const started = performance.now();
  if (spawnSync(PROGRAM, ['build', file, '--draft', '-o', output]).status !== 0) throw new Error('the draft did not build');
  return performance.now() - started;
}

/**
 * Runs in the page.
 * @param {HTMLInputElement} slider
 * @param {number} round
 * @returns {Promise<number>}
 */
function timeDrag(slider, round) {
  return new Promise((resolve) => {
    const status = /** @type {HTMLElement} */ (document.getElementById('status'));
    const started = performance.now();
    new MutationObserver(() => status.dataset.state === 'draft' && resolve(performance.now() - started)).observe(status, { attributes: true });
    slider.stepUp(round % 2 ? -1 : 1);
    slider.dispatchEvent(new Event('input'));
  });
}

if (findChromium()) {
  const [editor, browser] = await Promise.all([startEditor(file), startBrowser()]);
  try {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    page.setDefaultTimeout(90000);
    await page.goto(editor.address);
    await untilState(page, 'built');
    await page.fill('#search', 'anatomy.muscle');
    const slider = page.locator('[data-path="anatomy.muscle"] input[type=range]');
    const output = join(folderWith({}), 'draft.glb');
    const [drags, commands] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
    for (let round = 0; round < ROUNDS; round++) {
      // With no GPU the browser draws on the same cores. A screenshot waits until it has finished.
      await page.screenshot({ clip: { x: 0, y: 0, width: 8, height: 8 } });
      commands.push(timeCommand(output));
      drags.push(await slider.evaluate(timeDrag, round));
      await untilState(page, 'built');
    }
    console.log('\n| The editor | Median ms |\n|---|---|');
    console.log(`| \`sinew build --draft\`, beside the browser | ${median(commands).toFixed(0)} |`);
    console.log(`| a drag, until its draft is staged | ${median(drags).toFixed(0)} |`);
  } finally {
    await Promise.all([browser.close(), editor.stop()]);
  }
} else {
  console.log('skipped the editor: it needs chromium');
}
