// The file's own values as saved and as edited, with undo. It knows nothing of the page or the server.
import { changesBetween, isObject, same, valueAt, withValue } from './values.js';

/** @import { Change, Path, Value } from './values.js' */

/**
 * Makes those changes whose place still holds what they expect.
 * @param {Value} root
 * @param {Change[]} changes
 */
function replay(root, changes) {
  /** @type {Change[]} */
  const lost = [];
  for (const change of changes) {
    const now = valueAt(root, change.path);
    const hasPlace = now !== undefined || isObject(valueAt(root, change.path.slice(0, -1)));
    if (same(now, change.value)) continue;
    if (hasPlace && same(now, change.was)) root = withValue(root, change.path, change.value);
    else if (change.was === undefined && isObject(now) && isObject(change.value)) {
      // Both sides began the same object, perhaps with different keys.
      const inner = replay(root, changesBetween({}, change.value, change.path));
      root = inner.root;
      lost.push(...inner.lost);
    } else lost.push(change);
  }
  return { root, lost };
}

export class Edits {
  /** @type {Value} */
  saved = {};
  /** @type {Value} */
  edited = {};
  /** @type {Change[][]} */
  undos = [];
  /** @type {Change[][]} */
  redos = [];
  /** @type {Change[]} What the drag in progress has changed. */
  #gesture = [];

  get changes() {
    return changesBetween(this.saved, this.edited);
  }

  /**
   * @param {Path} path
   * @param {Value} value Undefined takes the key out of the file.
   */
  set(path, value) {
    const before = replay(this.edited, this.#gesture).root;
    this.edited = withValue(this.edited, path, value);
    this.#gesture = changesBetween(this.edited, before);
  }

  /** Makes everything set since the last call one step of undo. */
  finishGesture() {
    if (!this.#gesture.length) return;
    this.undos.push(this.#gesture);
    this.#gesture = [];
    this.redos = [];
  }

  undo() {
    this.finishGesture();
    this.#step(this.undos, this.redos);
  }

  redo() {
    this.finishGesture();
    this.#step(this.redos, this.undos);
  }

  /**
   * Steps that an outside edit has made void are passed over.
   * @param {Change[][]} from
   * @param {Change[][]} to
   */
  #step(from, to) {
    const before = this.edited;
    while (from.length && this.edited === before) this.edited = replay(before, from.pop() ?? []).root;
    if (this.edited !== before) to.push(changesBetween(this.edited, before));
  }

  /**
   * Takes the file as it now is, and lays the unsaved changes over it. Where both changed a key, the file wins.
   * @param {Value} own
   * @param {Value} [since] The edited values that `own` is known to hold already, after a save.
   * @returns {Change[]} The changes that were dropped.
   */
  rebase(own, since = this.saved) {
    const { root, lost } = replay(own, changesBetween(since, this.edited));
    this.saved = own;
    this.edited = root;
    return lost;
  }
}
