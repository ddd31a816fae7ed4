// What setting and resetting a key do to the file's own values, by the program's schema.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import test from 'node:test';
import { Keys } from '../../apps/studio/page/keys.js';
import { PROGRAM } from './harness.mjs';

const schema = JSON.parse(execFileSync(PROGRAM, ['schema'], { encoding: 'utf8' }));

/** @param {object} inherited */
const keysOver = (inherited) => Object.assign(new Keys(schema), { inherited });
const ARM = { limbs: { arm: { scale: 1 } } };
const REACH = ['limbs', 'arm', 'membrane', 'reach'];

test('Reset after setting a key gives the file back as it was saved', () => {
  const layers = { skin: { layers: { a: { tint: 2 } } } };
  /** @type {[object, object, string][]} */
  const cases = [[ARM, {}, REACH.join('.')], [ARM, { limbs: {} }, REACH.join('.')],
    [ARM, { limbs: { arm: { membrane: {} } } }, REACH.join('.')], [ARM, { limbs: { arm: { membrane: null } } }, REACH.join('.')],
    [{}, { height: 2 }, 'length'], [{ height: 2 }, {}, 'length'], [{ height: 2 }, { height: 3 }, 'length'],
    [{ length: 2 }, { height: 3, length: null }, 'length'], [layers, {}, 'skin.layers.a.colour'], [{}, layers, 'skin.layers.a.colour'],
    [{ length: 2 }, { length: null }, 'height'], [layers, { skin: { layers: { a: { colour: [1, 0, 0] } } } }, 'skin.layers.a.source']];
  for (const [inherited, saved, key] of cases) {
    const [keys, path] = [keysOver(inherited), key.split('.')];
    assert.deepEqual(keys.reset(keys.set(saved, path, 1), path, saved), saved, JSON.stringify([inherited, saved, key]));
  }
});

test('Reset of a saved key takes the objects that it empties, but no part that only this file has', () => {
  const saved = { limbs: { arm: { membrane: { reach: 1 } } } };
  assert.deepEqual(keysOver(ARM).reset(saved, REACH, saved), {});
  assert.deepEqual(keysOver({}).reset(saved, REACH, saved), { limbs: { arm: {} } });
});

test('Reset never leaves two keys that exclude each other', () => {
  const saved = { height: null, length: 3 };
  for (const key of ['height', 'length']) assert.deepEqual(keysOver({ height: 2 }).reset(saved, [key], saved), {});
});

test('a key is cleared even where it comes through like', () => {
  const own = { flesh: { a: { at: [0, 1, 0] }, b: { like: 'a' } } };
  assert.deepEqual(keysOver({}).set(own, ['flesh', 'b', 'offset'], [1, 0, 0]).flesh.b, { like: 'a', offset: [1, 0, 0], at: null });
});

test('keys exclude each other both ways', () => {
  const pairs = [schema, ...Object.values(schema.$defs)].flatMap(({ properties }) => Object.keys(properties).flatMap((name) =>
    (properties[name]['x-excludes'] ?? []).map((/** @type {string} */ other) => properties[other]?.['x-excludes'].includes(name))));
  assert.ok(pairs.length > 0 && pairs.every(Boolean));
});
