// The page's account of unsaved changes and undo, which needs no browser.
import assert from 'node:assert/strict';
import test from 'node:test';
import { Edits } from '../../apps/studio/page/edits.js';
import { withLikeness, withValue } from '../../apps/studio/page/values.js';

/** @param {object} own */
function opened(own) {
  const edits = new Edits();
  edits.rebase(own);
  return edits;
}

/**
 * @param {Edits} edits
 * @param {string[]} path
 * @param {unknown} value
 */
const set = (edits, path, value) => edits.change(withValue(edits.edited, path, value));

test('a whole drag is one step of undo, and undo takes away the objects that it made', () => {
  const edits = opened({ height: 2 });
  for (const gape of [30, 31, 40]) set(edits, ['head', 'mouth', 'gape'], gape);
  edits.finishGesture();
  assert.deepEqual(edits.changes, [{ path: ['head'], value: { mouth: { gape: 40 } }, was: undefined }]);
  edits.step('undo');
  assert.deepEqual(edits.edited, { height: 2 });
  edits.step('redo');
  assert.deepEqual(edits.edited, { height: 2, head: { mouth: { gape: 40 } } });
});

test('a list is one value, so changes to two of its numbers do not mix', () => {
  const edits = opened({ size: [1, 2, 3] });
  set(edits, ['size'], [1, 5, 3]);
  edits.rebase({ size: [1, 2, 4] });
  assert.deepEqual(edits.edited, { size: [1, 2, 4] });
  assert.deepEqual(edits.setAside, [{ path: ['size'], value: [1, 5, 3], was: [1, 2, 3] }]);
});

const OWN = { height: 2, seed: 1, head: { scale: 1, blend: 0.5 } };
const PASSING = [{}, { ...OWN, head: undefined, haed: OWN.head }, { ...OWN, head: null }, { ...OWN, head: 3 }, { ...OWN, head: {} },
  { ...OWN, height: 3 }, { ...OWN, height: 30 }, { ...OWN, skin: { roughness: 1 } }, { ...OWN, skin: {} }].map((own) => JSON.parse(JSON.stringify(own)));

test('whatever two states the file passes through, the changes and their undo are whole when it is back', () => {
  for (const states of PASSING.flatMap((first) => PASSING.map((second) => [first, second]))) {
    const edits = opened(OWN);
    for (const [path, value] of Object.entries({ 'height': 3, 'head.scale': 2, 'head.blend': undefined, 'head.ridge': 1, 'skin.roughness': 0 })) {
      set(edits, path.split('.'), value);
      edits.finishGesture();
    }
    const wanted = edits.edited;
    for (const own of [...states, OWN]) edits.rebase(own);
    assert.deepEqual([edits.edited, edits.setAside], [wanted, []]);
    while (edits.canStep('undo')) edits.step('undo');
    assert.deepEqual(edits.edited, OWN);
  }
});

test('a change that is set aside outlives other changes, undo and a save', () => {
  const edits = opened(OWN);
  set(edits, ['head', 'scale'], 2);
  edits.finishGesture();
  edits.rebase({ height: 2 });
  edits.step('undo');
  set(edits, ['height'], 3);
  edits.finishGesture();
  edits.markSaved({ height: 3 }, edits.edited);
  edits.rebase({ ...OWN, height: 3 });
  assert.deepEqual(edits.changes, [{ path: ['head', 'scale'], value: 2, was: 1 }]);
  edits.step('undo', ['head', 'scale']);
  assert.deepEqual(edits.changes, []);
});

test('a key that is set again while the file is broken keeps its later value', () => {
  const edits = opened(OWN);
  set(edits, ['head', 'scale'], 2);
  edits.rebase(PASSING[1]);
  set(edits, ['head', 'scale'], 3);
  assert.deepEqual(edits.setAside, []);
  edits.rebase(OWN);
  assert.deepEqual(edits.changes, [{ path: ['head', 'scale'], value: 3, was: 1 }]);
});

test('undo reaches back past a save, and keeps what was set while the save was on its way', () => {
  const edits = opened({ height: 2 });
  set(edits, ['height'], 3);
  edits.finishGesture();
  const sent = edits.edited;
  set(edits, ['seed'], 4);
  edits.markSaved({ height: 3 }, sent);
  assert.deepEqual(edits.changes, [{ path: ['seed'], value: 4, was: undefined }]);
  edits.step('undo');
  edits.step('undo');
  assert.deepEqual(edits.changes, [{ path: ['height'], value: 2, was: 3 }]);
});

test('an outside edit wins its own keys and no others, and undo does not take it back', () => {
  const edits = opened({ height: 2, seed: 1 });
  set(edits, ['seed'], 9);
  set(edits, ['skin', 'roughness'], 0.2);
  edits.finishGesture();
  set(edits, ['height'], 3);
  edits.finishGesture();
  edits.rebase({ height: 5, seed: 1, skin: { colour: [1, 0, 0] } });
  assert.deepEqual(edits.setAside.map((change) => change.path), [['height']]);
  assert.deepEqual(edits.edited, { height: 5, seed: 9, skin: { colour: [1, 0, 0], roughness: 0.2 } });
  edits.step('undo');
  assert.deepEqual([edits.edited.height, edits.edited.seed, edits.edited.skin.colour], [5, 1, [1, 0, 0]]);
});

test('a part may have any name', () => {
  const edits = opened({ flesh: {} });
  set(edits, ['flesh', '__proto__', 'size'], 1);
  set(edits, ['flesh', 'a.b'], {});
  assert.equal(JSON.stringify(edits.edited), '{"flesh":{"__proto__":{"size":1},"a.b":{}}}');
  assert.equal(Object.hasOwn(Object.prototype, 'size'), false);
});

test('a further head shows the values of the one that it is like, the main head included', () => {
  const creature = { head: { scale: 2, blend: 1 }, heads: { second: { like: 'head', blend: 0 }, third: { like: 'second' } } };
  assert.deepEqual(withLikeness(creature.heads, 'third', creature), { scale: 2, blend: 0, like: 'second' });
});
