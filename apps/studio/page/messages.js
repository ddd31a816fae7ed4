// The status line, notices, the error panel and the list of findings.
import { find, make } from './dom.js';
import { valueAt } from './values.js';

/** @import { Finding } from './api.js' */
/** @import { Change, Value } from './values.js' */

/**
 * @param {'building' | 'draft' | 'built' | 'error'} state
 * @param {string} text
 */
export function showStatus(state, text) {
  const status = find('status', HTMLElement);
  status.dataset.state = state;
  status.textContent = text;
}

/** @param {string} text Empty to hide it. */
export function showNotice(text) {
  find('notice', HTMLElement).hidden = !text;
  find('notice-text', HTMLElement).textContent = text;
}

/**
 * @param {Change[]} changes
 * @param {Value} saved
 */
export function showSetAside(changes, saved) {
  /** @param {Value} value */
  const inWords = (value) => JSON.stringify(value) ?? 'nothing';
  find('aside', HTMLElement).hidden = !changes.length;
  find('aside-list', HTMLElement).replaceChildren(...changes.map(({ path, value }) =>
    make('li', {}, `${path.join('.')}: ${inWords(value)} here, ${inWords(valueAt(saved, path))} in the file`)));
}

/** @param {Partial<Finding> & {message: string} | undefined} error */
export function showError(error) {
  const panel = find('error', HTMLElement);
  panel.hidden = !error;
  // The same error comes again at each retry, and must not lose a selection made in it.
  if (!error || panel.dataset.shown === JSON.stringify(error)) return;
  panel.dataset.shown = JSON.stringify(error);
  const place = [error.file, error.line, error.column].filter(Boolean).join(':');
  panel.replaceChildren(make('strong', {}, place ? `${place}: ` : ''), error.message);
  if (!error.excerpt) return;
  const margin = `${error.line} | `;
  const before = [...error.excerpt].slice(0, (error.column || 1) - 1).join('').replace(/[^\t]/gu, ' ');
  panel.append(make('pre', {}, `${margin}${error.excerpt}\n${' '.repeat(margin.length)}${before}^`));
}

/**
 * @param {Finding[]} findings
 * @param {(finding: Finding) => void} onChoose
 */
export function showFindings(findings, onChoose) {
  const list = find('findings', HTMLElement);
  list.replaceChildren(...findings.map((finding) => {
    const place = finding.line ? ` (${finding.file}:${finding.line})` : '';
    const button = make('button', {}, make('strong', {}, finding.code), finding.message + place);
    button.addEventListener('click', () => {
      list.querySelector('[aria-current]')?.removeAttribute('aria-current');
      button.ariaCurrent = 'true';
      button.scrollIntoView({ block: 'nearest' });
      onChoose(finding);
    });
    return make('li', { className: finding.severity }, button);
  }));
}
