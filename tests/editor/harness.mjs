// Starts `sinew view` and a headless Chromium, for the editor's tests and its benchmark.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

/** @import { Page } from 'playwright-core' */

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const PROGRAM = process.env.SINEW_PROGRAM ?? join(ROOT, 'build', 'sinew');
const SCRATCH = mkdtempSync(join(tmpdir(), 'sinew-editor-'));
process.once('exit', () => rmSync(SCRATCH, { recursive: true, force: true }));

/**
 * A folder that goes when the process ends.
 * @param {Record<string, string>} files
 */
export function folderWith(files) {
  const folder = mkdtempSync(join(SCRATCH, 'case-'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

/**
 * @param {string} file
 * @param {number} port
 * @param {string[]} flags
 */
export async function startEditor(file, port = 0, ...flags) {
  const child = spawn(PROGRAM, ['view', file, '--port', String(port), ...flags], { stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(child, 'exit');
  const [said] = await Promise.race([once(child.stdout, 'data'), ended]);
  const address = /http:\/\/127\.0\.0\.1:\d+/.exec(String(said))?.[0];
  if (!address) throw new Error(`sinew view ended with status ${said}`);
  /** Interrupts it as Ctrl-C does, and gives its exit status. */
  const stop = async () => {
    child.kill('SIGINT');
    return (await ended)[0];
  };
  return { address, stop };
}

/** $CHROMIUM, or the first one on the PATH. */
export function findChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return process.env.CHROMIUM ?? folders.flatMap((folder) => [join(folder, 'chromium'), join(folder, 'chromium-browser')]).find(existsSync);
}

export function startBrowser() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('found no Chromium; install it, or set CHROMIUM to its path');
  return chromium.launch({ executablePath, args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic'] });
}

/**
 * Waits until the status line is in that state.
 * @param {Page} page
 * @param {'draft' | 'built' | 'error'} state
 */
export const untilState = (page, state) => page.waitForSelector(`#status[data-state="${state}"]`);

/**
 * @param {Page} page
 * @param {string} name
 */
export const keepScreenshot = (page, name) => page.screenshot({ path: join(ROOT, 'build', 'screenshots', `${name}.png`) });

/**
 * @param {Page} page
 * @param {string} path
 */
export const control = (page, path) => page.locator(`.control[data-path="${path}"]`);

/**
 * @param {Page} page
 * @param {string} path
 */
export const numberBox = (page, path) => control(page, path).locator('input[type=number]:visible').first();

/**
 * Finds a key, and enters a number in its first box.
 * @param {Page} page
 * @param {string} path
 * @param {string} value
 */
export async function type(page, path, value) {
  await page.fill('#search', path);
  await numberBox(page, path).fill(value);
  await page.keyboard.press('Enter');
}

/**
 * Finds a key, and waits until its box holds that number.
 * @param {Page} page
 * @param {string} path
 * @param {string} value
 */
export async function untilShown(page, path, value) {
  await page.fill('#search', path);
  await page.waitForFunction(([selector, wanted]) => /** @type {HTMLInputElement | null} */ (document.querySelector(selector))?.value === wanted,
    [`.control[data-path="${path}"] input[type=number]`, value]);
}

/** @param {Page} page */
export async function save(page) {
  await page.click('#save');
  await page.locator('#save:disabled', { hasText: /^Save$/ }).waitFor();
}
