// JSON values as the page handles them: never changed in place, so that old ones can be kept for undo.

/** @typedef {any} Value Any JSON value, or undefined for one that is absent. */
/** @typedef {string[]} Path */
/** @typedef {{path: Path, value: Value, was: Value}} Change */

/** @param {Value} value */
export const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

/** @param {Value} value */
export const isEmpty = (value) => isObject(value) && !Object.keys(value).length;

/**
 * True if one path leads to or through the other.
 * @param {Path} a
 * @param {Path} b
 */
export const overlap = (a, b) => a.every((key, index) => index >= b.length || key === b[index]);

/**
 * @param {Value} root
 * @param {Path} path
 * @returns {Value}
 */
export function valueAt(root, path) {
  return path.reduce((from, key) => (isObject(from) && Object.hasOwn(from, key) ? from[key] : undefined), root);
}

/**
 * A copy with `value` at the path, making any objects on the way. An undefined value removes the key.
 * @param {Value} root
 * @param {Path} path
 * @param {Value} value
 * @returns {Value}
 */
export function withValue(root, path, value) {
  if (!path.length) return value;
  const [key, ...rest] = path;
  const inner = withValue(valueAt(root, [key]), rest, value);
  const members = Object.entries({ ...(isObject(root) ? root : {}), [key]: inner });
  return Object.fromEntries(members.filter(([, member]) => member !== undefined));
}

/**
 * The smallest changes that turn one value into another. A list is one value: parts of two colours make neither.
 * @param {Value} was
 * @param {Value} value
 * @param {Path} [path]
 * @returns {Change[]}
 */
export function changesBetween(was, value, path = []) {
  if (was === value) return [];
  if (Array.isArray(was) && Array.isArray(value) && was.length === value.length && was.every((item, index) => same(item, value[index]))) return [];
  if (!isObject(was) || !isObject(value)) return [{ path, value, was }];
  const keys = [...new Set([...Object.keys(was), ...Object.keys(value)])];
  return keys.flatMap((key) => changesBetween(valueAt(was, [key]), valueAt(value, [key]), [...path, key]));
}

/**
 * @param {Value} a
 * @param {Value} b
 * @returns {boolean}
 */
export const same = (a, b) => changesBetween(a, b).length === 0;

/**
 * Objects merge by key, as `extends` and `like` merge them.
 * @param {Value} under
 * @param {Value} over
 * @returns {Value}
 */
export function merged(under, over) {
  if (!isObject(under) || !isObject(over)) return over === undefined ? under : over;
  const keys = [...new Set([...Object.keys(under), ...Object.keys(over)])];
  return Object.fromEntries(keys.map((key) => [key, merged(valueAt(under, [key]), valueAt(over, [key]))]));
}

/**
 * An entry of a map, over the one that it is `like`: another of the map, or else one beside it, as the main head is.
 * @param {Value} map
 * @param {string} name
 * @param {Value} holder The object that the map stands in.
 * @returns {Value}
 */
export function withLikeness(map, name, holder, depth = 0) {
  const own = valueAt(map, [name]);
  const like = valueAt(own, ['like']);
  if (typeof like !== 'string' || depth >= 16) return own;
  const isInMap = like !== name && valueAt(map, [like]) !== undefined;
  return merged(isInMap ? withLikeness(map, like, holder, depth + 1) : valueAt(holder, [like]), own);
}
