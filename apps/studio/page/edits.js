// The file's own values as saved and as edited, with undo. It knows nothing of the page or the server.
// What the user changed is kept apart from what the file holds, so that no state of the file can wear it away.
import { changesBetween, isObject, overlap, same, valueAt, withValue } from './values.js';

/** @import { Change, Path, Value } from './values.js' */

/**
 * Makes those changes whose place still holds what they expect. Of two changes to one key, the later wins.
 * @param {Value} start
 * @param {Change[]} changes
 * @returns {{root: Value, unmade: Change[]}} `unmade` also has those whose value was there already.
 */
function replay(start, changes) {
  let root = start;
  /** @type {Change[]} */
  const unmade = [];
  /** @param {Change} change */
  function make(change) {
    const { path, value, was } = change;
    const now = valueAt(root, path);
    if (same(now, value) || !isObject(valueAt(root, path.slice(0, -1)))) unmade.push(change);
    else if (same(now, was)) root = withValue(root, path, value);
    else if (isObject(now) && isObject(value ?? {}) && isObject(was ?? {}) && (value ?? was)) {
      // One side adds or removes a whole object, in which the other may have different keys.
      changesBetween(was ?? {}, value ?? {}, path).forEach(make);
    } else if (!same(now, valueAt(start, path))) root = withValue(root, path, value);
    else unmade.push(change);
  }
  changes.forEach(make);
  return { root, unmade };
}

export class Edits {
  /** @type {Value} */
  saved = {};
  /** @type {Value} */
  edited = {};
  /** @type {Change[]} All that the user has changed and not saved. A change to the file never alters it. */
  pending = [];
  /** @type {Change[]} Those of `pending` that do nothing to the file as it now is. */
  #unmade = [];
  /** @type {{undo: Change[][], redo: Change[][]}} */
  #steps = { undo: [], redo: [] };
  /** @type {Change[]} What takes back the drag in progress. */
  #gesture = [];

  /** What saving would write. */
  get changes() {
    return changesBetween(this.saved, this.edited);
  }

  /** The changes that the file stands in the way of, for keys that the user has not set again. */
  get setAside() {
    return this.#unmade.filter(({ path, value }, index) => {
      const now = valueAt(this.edited, path);
      const isLast = !this.#unmade.slice(index + 1).some((later) => same(later.path, path));
      return isLast && !same(now, value) && same(now, valueAt(this.saved, path));
    });
  }

  /** @param {Value} edited */
  #take(edited) {
    this.edited = edited;
    this.pending = [...this.#unmade, ...this.changes];
  }

  /** @param {Value} edited All the file's own values, as the user now wants them. */
  change(edited) {
    this.#gesture = changesBetween(edited, replay(this.edited, this.#gesture).root);
    this.#take(edited);
  }

  /** Makes everything changed since the last call one step of undo. */
  finishGesture() {
    if (!this.#gesture.length) return;
    this.#steps.undo.push(this.#gesture);
    this.#steps.redo = [];
    this.#gesture = [];
  }

  /**
   * A step that an outside edit has made void is passed over, and stays in case that edit is taken back.
   * @param {'undo' | 'redo'} way
   * @param {Path} within
   */
  #nextStep(way, within) {
    return [...this.#steps[way]].reverse().find((step) => step.some(({ path }) => overlap(path, within))
      && !same(valueAt(replay(this.edited, step).root, within), valueAt(this.edited, within)));
  }

  /** @param {'undo' | 'redo'} way */
  canStep(way) {
    return this.#nextStep(way, []) !== undefined;
  }

  /**
   * @param {'undo' | 'redo'} way
   * @param {Path} within Only a step that changes this key is taken.
   */
  step(way, within = []) {
    this.finishGesture();
    const step = this.#nextStep(way, within);
    if (!step) return;
    const before = this.edited;
    this.#take(replay(before, step).root);
    this.#steps[way] = this.#steps[way].filter((other) => other !== step);
    this.#steps[way === 'undo' ? 'redo' : 'undo'].push(changesBetween(this.edited, before));
  }

  /**
   * Takes the file as it now is, and lays the pending changes over it. Where both changed a key, the file's value is
   * used and the change is set aside.
   * @param {Value} own
   */
  rebase(own, pending = this.pending) {
    const { root, unmade } = replay(own, pending);
    this.saved = own;
    this.edited = root;
    this.pending = pending;
    this.#unmade = unmade;
  }

  /**
   * @param {Value} own The file after a save.
   * @param {Value} sent The edited values when the save began.
   */
  markSaved(own, sent) {
    this.rebase(own, [...this.setAside, ...changesBetween(sent, this.edited)]);
  }

  /** Makes all the present changes the first step of undo, for those that came from an earlier visit. */
  startHistory() {
    this.#steps.undo.unshift(changesBetween(this.edited, this.saved));
  }

  /** Puts the changes that were set aside over the file's values, as one step of undo. */
  useSetAside() {
    this.change(this.setAside.reduce((root, { path, value }) => withValue(root, path, value), this.edited));
    this.finishGesture();
  }

  discardSetAside() {
    this.rebase(this.saved, this.changes);
  }
}
