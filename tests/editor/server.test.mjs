// `sinew view` as a command and as a server, without a browser.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { folderWith, PROGRAM, startEditor } from './harness.mjs';

const TEXT = '{ "sinew": 1, "extends": "humanoid", "height": 2 } // mine\n';
const JSON_TYPE = { 'Content-Type': 'application/json' };
const folder = folderWith({ 'mine.jsonc': TEXT, 'other.txt': 'not to be served' });
const file = join(folder, 'mine.jsonc');
/** @type {Awaited<ReturnType<typeof startEditor>>} */
let editor;
let token = '';

before(async () => {
  editor = await startEditor(file);
  token = JSON.parse((await ask('GET', '/api/state')).text).file;
});
after(async () => assert.equal(await editor.stop(), 0));

/**
 * @param {string} method
 * @param {string} path Sent as it is written.
 * @param {Record<string, string>} [headers]
 * @param {string} [body]
 * @returns {Promise<{status: number | undefined, text: string}>}
 */
function ask(method, path, headers = {}, body = undefined) {
  return new Promise((resolve, reject) => {
    request(editor.address, { method, path, headers, agent: false }, async (response) => {
      resolve({ status: response.statusCode, text: Buffer.concat(await response.toArray()).toString() });
    }).on('error', reject).end(body);
  });
}

/** @param {object} change */
const saving = (change) => JSON.stringify({ file: token, changes: [change] });
const TALLER = { path: ['height'], was: 2, value: 3 };

test('only its own routes are served', async () => {
  assert.match((await ask('GET', '/')).text, /<canvas/);
  for (const path of ['/other.txt', '/mine.jsonc', '/../other.txt', `/${file}`, '/api/save', '/api/', '/run.cgi']) {
    assert.equal((await ask('GET', path)).status, 404, path);
  }
  for (const method of ['PUT', 'DELETE', 'OPTIONS']) assert.equal((await ask(method, '/other.txt')).status, 405, method);
});

test('a foreign Host or Origin is refused, and nothing is written', async () => {
  const port = new URL(editor.address).port;
  /** @type {Record<string, string>[]} */
  const strangers = [{ Host: `other.example:${port}` }, { Host: `localhost:${port}1` }, { Origin: 'http://other.example' },
    { Origin: 'null' }, { Origin: 'http://127.0.0.1:1' }, { 'Sec-Fetch-Site': 'cross-site' }];
  for (const headers of strangers) {
    assert.equal((await ask('GET', '/api/state', headers)).status, 403, JSON.stringify(headers));
    assert.equal((await ask('POST', '/api/save', { ...JSON_TYPE, ...headers }, saving(TALLER))).status, 403);
  }
  assert.equal((await ask('GET', '/api/state', { Host: `localhost:${port}`, Origin: `http://localhost:${port}` })).status, 200);
  assert.equal(readFileSync(file, 'utf8'), TEXT);
});

test('a request that is too large, of another type or malformed is refused, and nothing is written', async () => {
  assert.equal((await ask('POST', '/api/save', { ...JSON_TYPE, 'Content-Length': String(2 ** 20 + 1) })).status, 413);
  assert.equal((await ask('POST', '/api/save', { ...JSON_TYPE, 'Transfer-Encoding': 'chunked' }, saving(TALLER))).status, 411);
  assert.equal((await ask('POST', '/api/save', { 'Content-Type': 'text/plain' }, saving(TALLER))).status, 415);
  for (const body of ['', '{', '[]', '{"changes": 1}', saving({ path: [] }), saving({ path: 'height' }),
    saving({ path: ['height', 0], value: 1 }), JSON.stringify({ changes: [TALLER] }), JSON.stringify({ file: `${token}00`, changes: [TALLER] }),
    saving({ path: ['extends'], was: 'humanoid', value: 'other.txt' })]) {
    assert.equal((await ask('POST', '/api/save', JSON_TYPE, body)).status, 400, body);
  }
  assert.equal(readFileSync(file, 'utf8'), TEXT);
});

test('a text that does not build is never saved, however late the build finds its fault', async () => {
  for (const change of [{ path: ['length'], value: 1 }, { path: ['head'], value: { on: 'Nowhere' } },
    { path: ['motion'], value: { clips: { walk: { file: 'none.bvh' } } } }]) {
    const { status, text } = await ask('POST', '/api/save', JSON_TYPE, saving(change));
    assert.match(`${status} ${text}`, /^400 with these changes the file would not build: \w/);
  }
  assert.equal(readFileSync(file, 'utf8'), TEXT);
});

test('an override hides no fault from a save, and a save goes through a link and keeps the mode', async (t) => {
  const other = join(folderWith({ 'real.jsonc': TEXT }), 'real.jsonc');
  const link = `${other}.link`;
  symlinkSync(other, link);
  chmodSync(other, 0o600);
  const { address, stop } = await startEditor(link, 0, '--set', 'length=null');
  t.after(stop);
  const state = await (await fetch(`${address}/api/state`)).json();
  /** @param {object} change */
  const save = async (change) =>
    (await fetch(`${address}/api/save`, { method: 'POST', headers: JSON_TYPE, body: JSON.stringify({ file: state.file, changes: [change] }) })).status;
  assert.equal(await save({ path: ['length'], value: 1 }), 400);
  assert.equal(await save(TALLER), 200);
  assert.deepEqual([readFileSync(other, 'utf8'), statSync(other).mode & 0o777, lstatSync(link).isSymbolicLink()], [TEXT.replace('2', '3'), 0o600, true]);
  writeFileSync(other, TEXT.replace('"height"', '"length": 1, "height"'));
  assert.equal(await save(TALLER), 200, 'a file that needs the override can still be saved');
});

test('a save yields to a change made meanwhile, and otherwise writes its one file', async () => {
  for (const [meanwhile, status] of /** @type {const} */ ([[TEXT.replace('2', '2.5'), 409], [TEXT.replace('}', ''), 400]])) {
    writeFileSync(file, meanwhile);
    assert.equal((await ask('POST', '/api/save', JSON_TYPE, saving(TALLER))).status, status);
    assert.equal(readFileSync(file, 'utf8'), meanwhile);
  }
  writeFileSync(file, `// added\n${TEXT}`);
  assert.equal((await ask('POST', '/api/save', JSON_TYPE, saving(TALLER))).status, 200);
  assert.equal(readFileSync(file, 'utf8'), `// added\n${TEXT.replace('2', '3')}`);
  assert.deepEqual(readdirSync(folder).sort(), ['mine.jsonc', 'other.txt']);
});

test('a port in use, a missing civetweb and a missing file each say what to do', () => {
  /**
   * @param {string[]} words
   * @param {Record<string, string>} [more]
   */
  function run(words, more = {}) {
    const { status, stderr } = spawnSync(PROGRAM, ['view', ...words], { env: { ...process.env, ...more }, timeout: 20000 });
    return `${status} ${stderr}`;
  }
  assert.match(run([file, '--port', new URL(editor.address).port]), /^3 .*in use.*--port/);
  assert.match(run([file, '--port', '0'], { SINEW_CIVETWEB: join(folder, 'none.so') }), /^3 .*apt install libcivetweb1/);
  assert.match(run([join(folder, 'none.jsonc'), '--port', '0']), /^2 .*none\.jsonc/);
});
