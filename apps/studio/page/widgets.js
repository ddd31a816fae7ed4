// The inputs for one key, chosen by its entry in the JSON Schema.
import { make } from './dom.js';

/** @import { Value } from './values.js' */
/** @typedef {(value: Value, finished: boolean) => void} Setter `finished` is false in the middle of a drag. */
/** @typedef {{element: HTMLElement, show: (value: Value) => void}} Widget */

/** @param {...(Node | string)} children */
const row = (...children) => make('div', { className: 'row' }, ...children);

/** @type {WeakSet<Element>} Boxes whose text has been typed and not entered. */
const typedIn = new WeakSet();

/** @param {Element | null} box */
export const hasTyping = (box) => box !== null && typedIn.has(box);

/**
 * Its `defaultValue` is what its key holds.
 * @param {Partial<HTMLInputElement>} properties
 */
function makeBox(properties) {
  const box = make('input', properties);
  box.addEventListener('input', () => {
    typedIn.add(box);
    box.setCustomValidity('');
  });
  // Typing that ends where it began sends no change.
  box.addEventListener('blur', () => box.validity.valid && box.value === box.defaultValue && dropTyping(box));
  return box;
}

/**
 * @param {HTMLInputElement} box
 * @param {string} text
 */
function fill(box, text) {
  if (text === box.defaultValue) return;
  box.defaultValue = text;
  dropTyping(box);
}

/**
 * Puts the key's value back in a box. Gives false if nothing had been typed in it.
 * @param {HTMLInputElement} box
 */
export function dropTyping(box) {
  box.value = box.defaultValue;
  box.setCustomValidity('');
  return typedIn.delete(box);
}

/**
 * A key's limits are often far wider than its useful values, so a slider covers only those round the present one.
 * @param {Value} rule
 * @param {number} value
 */
function sliderRange(rule, value) {
  const { minimum = -1e6, maximum = 1e6 } = rule;
  const whole = [rule.type].flat().includes('integer');
  const least = rule['x-unit'] === 'degrees' ? 90 : whole ? 16 : minimum > 0 ? 0 : 1.5;
  const reach = maximum - minimum <= 4 && minimum <= 0 ? Infinity : Math.max(2.5 * Math.abs(value), least);
  const max = Math.min(maximum, reach);
  const lowest = Math.max(minimum, minimum > 0 && !whole ? value / 5 : -reach);
  const step = Math.max(10 ** Math.floor(Math.log10((max - lowest) / 80)), whole ? 1 : 0);
  return { min: Number((Math.ceil(lowest / step - 1e-9) * step).toPrecision(12)), max, step: Number(step.toPrecision(1)), whole };
}

/**
 * @param {Value} rule
 * @param {string} label
 * @param {Setter} set
 * @returns {Widget}
 */
function numberWidget(rule, label, set) {
  const slider = make('input', { type: 'range', ariaLabel: label });
  const box = makeBox({ type: 'number', placeholder: 'auto', ariaLabel: label, min: rule.minimum, max: rule.maximum });
  slider.addEventListener('input', () => set(slider.valueAsNumber, false));
  slider.addEventListener('change', () => set(slider.valueAsNumber, true));
  box.addEventListener('change', () => {
    if (!box.reportValidity()) return;
    set(box.value ? box.valueAsNumber : undefined, true);
    dropTyping(box);
  });
  /** @type {Value} */
  let shown = NaN;
  /** @param {Value} value */
  function show(value) {
    const given = typeof value === 'number';
    if (value === shown) return;
    shown = value;
    fill(box, given ? String(value) : '');
    if (slider.step && value === slider.valueAsNumber) return;
    const at = given ? value : Math.min(Math.max(rule.minimum > 0 ? rule.maximum / 100 : 0, rule.minimum), rule.maximum);
    const { min, max, step, whole } = sliderRange(rule, at);
    Object.assign(slider, { min, max, step }, { value: at });
    box.step = whole ? '1' : 'any';
  }
  return { element: row(slider, box), show };
}

/** @param {number} linear */
const toScreen = (linear) => Math.round(255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055));

/** @param {number} screen From 0 to 1. */
const toLinear = (screen) => Number((screen <= 0.04045 ? screen / 12.92 : ((screen + 0.055) / 1.055) ** 2.4).toFixed(3));

/**
 * @param {string} label
 * @param {Setter} set
 * @returns {Widget}
 */
function colourWidget(label, set) {
  const picker = make('input', { type: 'color', ariaLabel: label });
  const read = () => [1, 3, 5].map((at) => toLinear(parseInt(picker.value.slice(at, at + 2), 16) / 255));
  picker.addEventListener('input', () => set(read(), false));
  picker.addEventListener('change', () => set(read(), true));
  /** @param {Value} value */
  function show(value) {
    if (!Array.isArray(value) || String(value) === String(read())) return;
    picker.value = `#${value.map((part) => toScreen(part).toString(16).padStart(2, '0')).join('')}`;
  }
  return { element: row(picker), show };
}

/**
 * Two or three numbers. Where one may stand for all, it is shown alone until the user parts it.
 * @param {Value} rule
 * @param {string} label
 * @param {Setter} set
 * @returns {Widget}
 */
function vectorWidget(rule, label, set) {
  /** @type {number[]} */
  let parts = [];
  const each = Array.from({ length: rule.minItems }, (_, index) =>
    numberWidget(rule, `${label} ${index + 1}`, (value, finished) =>
      set(parts.map((part, at) => (at === index ? (value ?? part) : part)), finished)));
  const all = numberWidget(rule, label, set);
  all.element.append(make('button', { onclick: () => set(parts, true), title: 'Set each of its numbers apart' }, 'Part'));
  const colour = rule['x-unit'] === 'linear RGB' ? [colourWidget(label, set)] : [];
  /** @param {Value} value */
  function show(value) {
    const isList = Array.isArray(value);
    parts = each.map((_, index) => (isList ? value[index] : value) ?? Math.max(rule.minimum, rule.minimum > 0 ? 0.1 : 0));
    all.element.hidden = isList || !rule.type.includes('number');
    all.show(isList ? undefined : value);
    each.forEach((widget, index) => {
      widget.element.hidden = !all.element.hidden;
      widget.show(isList ? value[index] : undefined);
    });
    colour[0]?.show(value);
  }
  return { element: make('div', {}, ...[...colour, all, ...each].map((widget) => widget.element)), show };
}

/**
 * @param {Value[]} choices
 * @param {string} label
 * @param {Setter} set
 * @returns {Widget}
 */
function choiceWidget(choices, label, set) {
  const select = make('select', { ariaLabel: label }, ...choices.map((choice) => new Option(String(choice))));
  select.addEventListener('change', () => set(choices[select.selectedIndex], true));
  return { element: row(select), show: (value) => (select.selectedIndex = choices.indexOf(value)) };
}

/**
 * Text, or JSON for a key that may hold a list.
 * @param {string[]} types
 * @param {string} label
 * @param {Setter} set
 * @returns {Widget}
 */
function textWidget(types, label, set) {
  const box = makeBox({ type: 'text', placeholder: 'none', ariaLabel: label, spellcheck: false });
  box.addEventListener('change', () => {
    const isText = types.includes('string') && !(types.includes('array') && box.value.startsWith('['));
    try {
      set(box.value === '' ? undefined : isText ? box.value : JSON.parse(box.value), true);
      dropTyping(box);
    } catch {
      box.setCustomValidity('Write JSON, such as [[0, 1], [1, 0]]');
      box.reportValidity();
    }
  });
  /** @param {Value} value */
  const show = (value) => fill(box, typeof value === 'string' ? value : (JSON.stringify(value ?? undefined) ?? ''));
  return { element: row(box), show };
}

/**
 * @param {Value} rule
 * @param {string} label
 * @param {Setter} set
 */
export function widgetFor(rule, label, set) {
  const types = [rule.type].flat();
  if (rule.enum) return choiceWidget(rule.enum.filter((/** @type {Value} */ choice) => choice !== null), label, set);
  if (types.includes('boolean')) return choiceWidget([true, false], label, set);
  if (/power of two/.test(rule.description)) {
    const powers = Array.from({ length: 32 }, (_, exponent) => 2 ** exponent);
    return choiceWidget(powers.filter((power) => power >= rule.minimum && power <= rule.maximum), label, set);
  }
  if (rule.minItems) return vectorWidget(rule, label, set);
  if (rule.minimum !== undefined) return numberWidget(rule, label, set);
  return textWidget(types, label, set);
}
