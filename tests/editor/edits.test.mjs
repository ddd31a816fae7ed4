// The page's account of unsaved changes and undo, which needs no browser.
import assert from 'node:assert/strict';
import test from 'node:test';
import { Edits } from '../../apps/view/page/edits.js';
import { withLikeness } from '../../apps/view/page/values.js';

/** @param {object} own */
function opened(own) {
  const edits = new Edits();
  edits.rebase(own);
  return edits;
}

test('a whole drag is one step of undo, and undo takes away the objects that it made', () => {
  const edits = opened({ height: 2 });
  for (const gape of [30, 31, 40]) edits.set(['head', 'mouth', 'gape'], gape);
  edits.finishGesture();
  assert.deepEqual(edits.changes, [{ path: ['head'], value: { mouth: { gape: 40 } }, was: undefined }]);
  edits.undo();
  assert.deepEqual(edits.edited, { height: 2 });
  edits.redo();
  assert.deepEqual(edits.edited, { height: 2, head: { mouth: { gape: 40 } } });
});

test('one number of a list is one change', () => {
  const edits = opened({ size: [1, 2, 3] });
  edits.set(['size'], [1, 5, 3]);
  assert.deepEqual(edits.changes, [{ path: ['size', 1], value: 5, was: 2 }]);
});

test('undo reaches back past a save, and keeps what was set while the save was on its way', () => {
  const edits = opened({ height: 2 });
  edits.set(['height'], 3);
  edits.finishGesture();
  const sent = edits.edited;
  edits.set(['seed'], 4);
  edits.rebase({ height: 3 }, sent);
  assert.deepEqual(edits.changes, [{ path: ['seed'], value: 4, was: undefined }]);
  edits.undo();
  edits.undo();
  assert.deepEqual(edits.changes, [{ path: ['height'], value: 2, was: 3 }]);
});

test('an outside edit wins its own keys and no others, and undo does not take it back', () => {
  const edits = opened({ height: 2, seed: 1 });
  edits.set(['seed'], 9);
  edits.set(['skin', 'roughness'], 0.2);
  edits.finishGesture();
  edits.set(['height'], 3);
  edits.finishGesture();
  const lost = edits.rebase({ height: 5, seed: 1, skin: { colour: [1, 0, 0] } });
  assert.deepEqual(lost.map((change) => change.path), [['height']]);
  assert.deepEqual(edits.edited, { height: 5, seed: 9, skin: { colour: [1, 0, 0], roughness: 0.2 } });
  edits.undo();
  assert.deepEqual([edits.edited.height, edits.edited.seed, edits.edited.skin.colour], [5, 1, [1, 0, 0]]);
});

test('a part may have any name', () => {
  const edits = opened({ flesh: {} });
  edits.set(['flesh', '__proto__', 'size'], 1);
  edits.set(['flesh', 'a.b'], {});
  assert.equal(JSON.stringify(edits.edited), '{"flesh":{"__proto__":{"size":1},"a.b":{}}}');
  assert.equal(Object.hasOwn(Object.prototype, 'size'), false);
});

test('a further head shows the values of the one that it is like, the main head included', () => {
  const creature = { head: { scale: 2, blend: 1 }, heads: { second: { like: 'head', blend: 0 }, third: { like: 'second' } } };
  assert.deepEqual(withLikeness(creature.heads, 'third', creature), { scale: 2, blend: 0, like: 'second' });
});
