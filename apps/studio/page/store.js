// Keeps a file's unsaved changes in the browser, so that they outlive the tab and all its tabs share them.

/** @import { Change } from './values.js' */

export class Store {
  #key;
  #known = '[]';

  /**
   * @param {string} file The server's name for the file.
   * @param {(changes: Change[]) => void} onOtherTab
   */
  constructor(file, onOtherTab) {
    this.#key = `sinew.unsaved.${file}`;
    addEventListener('storage', (event) => event.key === this.#key && onOtherTab(this.read()));
  }

  /** @returns {Change[]} */
  read() {
    try {
      this.#known = localStorage.getItem(this.#key) ?? '[]';
      return JSON.parse(this.#known);
    } catch {
      return [];
    }
  }

  /** @param {Change[]} changes */
  write(changes) {
    const text = JSON.stringify(changes);
    if (text === this.#known) return;
    this.#known = text;
    try {
      if (changes.length) localStorage.setItem(this.#key, text);
      else localStorage.removeItem(this.#key);
    } catch {
      // Storage is forbidden or full. The tab still has the changes, and asks before it closes.
    }
  }
}
