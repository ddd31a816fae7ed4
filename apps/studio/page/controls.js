// The panel of controls: the JSON Schema's keys, filled with the creature's values.
import { make } from './dom.js';
import { isMap } from './keys.js';
import { changesBetween, isObject, merged, same, valueAt, withValue } from './values.js';
import { hasTyping, widgetFor } from './widgets.js';

/** @import { Edits } from './edits.js' */
/** @import { Entry, Keys } from './keys.js' */
/** @import { Path, Value } from './values.js' */

const FILE_KEYS = ['sinew', 'extends', '$schema'];
const MOST_MATCHES = 60;

export class Controls {
  /** @type {Value} The values of the last build, with `extends` followed. */
  #built = {};
  /** @type {Value} The file's own values in that build. */
  #builtOwn = {};
  /** @type {Set<string>} */
  #open = new Set();
  /** @type {((root: Entry) => void)[]} */
  #refreshers = [];
  #layout = '';
  /** @type {WeakMap<Element, Path>} */
  #paths = new WeakMap();

  /**
   * @param {HTMLElement} panel
   * @param {HTMLInputElement} search
   * @param {Keys} keys
   * @param {Edits} edits
   * @param {(path: Path, value: Value, finished: boolean) => void} onSet
   */
  constructor(panel, search, keys, edits, onSet) {
    this.panel = panel;
    this.search = search;
    this.keys = keys;
    this.edits = edits;
    this.onSet = onSet;
    search.addEventListener('input', () => this.#layOut());
  }

  /** @param {Value} values Of a build of the edits as they now are. */
  takeBuilt(values) {
    this.#built = values;
    this.#builtOwn = this.edits.edited;
  }

  /**
   * A key that was reset since the last build shows what it inherits. With the old value still in its box, entering
   * that value again would be no change.
   * @returns {Entry}
   */
  get #root() {
    const under = changesBetween(this.#builtOwn, this.edits.edited)
      .filter(({ value }) => value === undefined)
      .reduce((root, { path }) => withValue(root, path, valueAt(this.keys.inherited, path)), this.#built);
    return this.keys.entry(merged(under, this.edits.edited), []);
  }

  /**
   * A record written in its short form is one value, and no group.
   * @param {Entry} entry
   * @returns {Entry[] | undefined}
   */
  #children(entry) {
    const { rule, value } = entry;
    if ((!isMap(rule) && !rule.properties) || !isObject(value ?? {})) return undefined;
    const names = isMap(rule) ? Object.keys(value ?? {}).filter((name) => value[name] !== null) : Object.keys(rule.properties);
    return names
      .filter((name) => entry.path.length || !FILE_KEYS.includes(name))
      .map((name) => this.keys.child(entry, name))
      .filter((child) => !isMap(child.rule) || isObject(child.value));
  }

  /**
   * @param {Entry} entry
   * @param {string} name
   */
  #control({ path, rule }, name) {
    const widget = widgetFor(rule, path.join('.'), (value, finished) => this.onSet(path, value, finished));
    const reset = make('button', { title: 'Take this key out of the file', onclick: () => this.onSet(path, undefined, true) }, 'Reset');
    const title = make('div', { className: 'title' }, make('span', { className: 'key' }, name), make('small', {}, rule['x-unit'] ?? ''), reset);
    const element = make('div', { className: 'control' }, title, widget.element, make('small', {}, rule.description ?? ''));
    element.dataset.path = path.join('.');
    this.#paths.set(element, path);
    /** @param {Entry} root */
    const refresh = (root) => {
      const own = valueAt(this.edits.edited, path);
      widget.show(this.keys.entry(root.value, path).value ?? rule.default);
      reset.hidden = own === undefined;
      element.classList.toggle('own', own !== undefined);
      element.classList.toggle('unsaved', !same(own, valueAt(this.edits.saved, path)));
    };
    this.#refreshers.push(refresh);
    return element;
  }

  /**
   * Its controls are made when it is first opened: a creature has thousands.
   * @param {Entry} entry
   * @returns {HTMLElement}
   */
  #node(entry) {
    const name = String(entry.path.at(-1));
    if (!this.#children(entry)) return this.#control(entry, name);
    const id = JSON.stringify(entry.path);
    const help = entry.rule.description ?? '';
    const group = make('details', { open: this.#open.has(id) }, make('summary', { title: help }, name, make('small', {}, help)));
    group.dataset.path = entry.path.join('.');
    const fill = () => {
      if (group.open && group.children.length === 1) group.append(make('div', {}, ...this.#nodes(entry)));
    };
    group.addEventListener('toggle', () => {
      this.#open[group.open ? 'add' : 'delete'](id);
      fill();
      this.refresh();
    });
    fill();
    return group;
  }

  /** @param {Entry} entry */
  #nodes(entry) {
    return (this.#children(entry) ?? []).map((child) => this.#node(child));
  }

  /**
   * @param {Entry} entry
   * @returns {Entry[]}
   */
  #leaves(entry) {
    return this.#children(entry)?.flatMap((child) => this.#leaves(child)) ?? [entry];
  }

  /** Keys whose path holds every word come first, and those with a value before those without. */
  #matches() {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    /** @param {string} text */
    const holdsAll = (text) => words.every((word) => text.toLowerCase().includes(word));
    /** @param {Entry} entry */
    const rank = ({ path, value }) => (holdsAll(path.join('.')) ? 0 : 200) + (value === undefined ? 2.5 : 0) + path.length;
    const found = this.#leaves(this.#root).filter(({ path, rule }) => holdsAll(`${path.join('.')} ${rule.description ?? ''}`));
    const shown = found.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_MATCHES);
    const note = found.length > shown.length ? `${found.length - shown.length} more; add a word.` : found.length ? '' : 'No key matches.';
    return [...shown.map((entry) => this.#control(entry, entry.path.join('.'))), make('p', {}, note)];
  }

  #layOut() {
    this.#refreshers = [];
    this.panel.replaceChildren(...(this.search.value.trim() ? this.#matches() : this.#nodes(this.#root)));
    this.refresh();
  }

  /**
   * The key whose control holds that element.
   * @param {Element} element
   */
  pathOf(element) {
    return this.#paths.get(element.closest('.control') ?? element);
  }

  /** Shows the present values in the controls that exist. */
  refresh() {
    const root = this.#root;
    this.#refreshers.forEach((refresh) => refresh(root));
  }

  /** The same, and makes the controls anew if parts have come or gone, unless that would cut typing short. Not for use during a drag. */
  update() {
    const layout = this.#leaves(this.#root).map((entry) => entry.path).join();
    if (layout === this.#layout || hasTyping(document.activeElement)) return this.refresh();
    this.#layout = layout;
    this.#layOut();
  }
}
