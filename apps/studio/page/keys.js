// The keys of a creature file as the JSON Schema gives them, and what setting or resetting one does to the file.
import { isEmpty, isObject, merged, valueAt, withLikeness, withValue } from './values.js';

/** @import { Path, Value } from './values.js' */
/** @typedef {{path: Path, rule: Value, value: Value, holder?: Value}} Entry `holder` is the object that the value stands in. */

/** @param {Value} rule */
export const isMap = (rule) => isObject(rule.additionalProperties);

/** Null removes a value, as leaving the key out does. @param {Value} value */
const isGiven = (value) => value !== undefined && value !== null;

export class Keys {
  /** @type {Value} What the file would hold if it had no values of its own. */
  inherited = {};

  /** @param {Value} schema */
  constructor(schema) {
    this.schema = schema;
  }

  /**
   * @param {Entry} parent
   * @param {string} name
   * @returns {Entry}
   */
  child(parent, name) {
    const own = (isMap(parent.rule) ? parent.rule.additionalProperties : valueAt(parent.rule.properties, [name])) ?? {};
    const rule = own.$ref ? { ...valueAt(this.schema, own.$ref.split('/').slice(1)), ...own } : own;
    const value = isMap(parent.rule) ? withLikeness(parent.value, name, parent.holder) : valueAt(parent.value, [name]);
    return { path: [...parent.path, name], rule, value, holder: parent.value };
  }

  /**
   * @param {Value} values
   * @param {Path} path
   * @returns {Entry}
   */
  entry(values, path) {
    return path.reduce((parent, name) => this.child(parent, name), /** @type {Entry} */ ({ path: [], rule: this.schema, value: values }));
  }

  /**
   * True if the key would have a value without the file's own: through `extends`, or through `like`.
   * @param {Value} own
   * @param {Path} path
   */
  #isInherited(own, path) {
    return isGiven(this.entry(merged(this.inherited, withValue(own, path, undefined)), path).value);
  }

  /**
   * @param {Path} path
   * @returns {Path[]}
   */
  #excludedBy(path) {
    return (this.entry({}, path).rule['x-excludes'] ?? []).map((/** @type {string} */ name) => [...path.slice(0, -1), name]);
  }

  /**
   * @param {Value} own
   * @param {Path} path
   */
  #withoutExcluded(own, path) {
    for (const other of this.#excludedBy(path)) {
      if (this.#isInherited(own, other)) own = withValue(own, other, null);
      else if (isGiven(valueAt(own, other))) own = withValue(own, other, undefined);
    }
    return own;
  }

  /**
   * The file's own values with the key set, and without the keys that it excludes.
   * @param {Value} own
   * @param {Path} path
   * @param {Value} value
   */
  set(own, path, value) {
    return this.#withoutExcluded(withValue(own, path, value), path);
  }

  /**
   * The file's own values without the key, and without whatever else setting it did.
   * @param {Value} own
   * @param {Path} path
   * @param {Value} saved
   */
  reset(own, path, saved) {
    if (valueAt(own, path) === undefined) return own;
    own = withValue(own, path, undefined);
    const cleared = this.#excludedBy(path).filter((other) => !isGiven(valueAt(own, other)) && !this.#isExcluded(own, other));
    const wasSaved = valueAt(saved, path) !== undefined;
    if (!wasSaved || cleared.some((other) => isGiven(valueAt(saved, other)))) {
      for (const other of cleared) own = this.#withSaved(own, other, saved);
    } else if (this.#isInherited(own, path)) {
      own = this.#withoutExcluded(own, path);
    } else {
      for (const other of cleared) own = withValue(own, other, undefined);
    }
    return this.#withoutEmptied(own, path.slice(0, -1), saved);
  }

  /**
   * Brings back a key that was cleared, with the nulls that it needs or had beside it.
   * @param {Value} own
   * @param {Path} path
   * @param {Value} saved
   */
  #withSaved(own, path, saved) {
    own = withValue(own, path, valueAt(saved, path));
    if (!isGiven(valueAt(own, path))) return own;
    for (const other of this.#excludedBy(path)) {
      const before = valueAt(saved, other);
      own = withValue(own, other, before === null || (isGiven(before) && this.#isInherited(own, other)) ? null : undefined);
    }
    return own;
  }

  /**
   * @param {Value} own
   * @param {Path} path
   */
  #isExcluded(own, path) {
    return this.#excludedBy(path).some((other) => isGiven(valueAt(own, other)));
  }

  /**
   * An empty object can mean something, as `"claws": {}` gives claws, so none is left that the user did not write.
   * A named part that only this file has stays, since the page could not add it again.
   * @param {Value} own
   * @param {Path} path
   * @param {Value} saved
   * @returns {Value}
   */
  #withoutEmptied(own, path, saved) {
    if (!path.length || !isEmpty(valueAt(own, path))) return own;
    const [before, above] = [valueAt(saved, path), path.slice(0, -1)];
    if (before === null || isEmpty(before)) return withValue(own, path, before);
    if (before !== undefined && isMap(this.entry({}, above).rule) && !this.#isInherited(own, path)) return own;
    return this.#withoutEmptied(withValue(own, path, undefined), above, saved);
  }
}
