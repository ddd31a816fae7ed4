// Every name and message reaches the page through these, as text and never as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * Keeps the choice if it is still offered.
 * @param {HTMLSelectElement} select
 * @param {string} none What the empty choice is called.
 * @param {string[]} names
 */
export function offer(select, none, names) {
  const chosen = select.value;
  if (select.length === names.length + 1 && names.every((name, index) => select.options[index + 1].value === name)) return;
  select.replaceChildren(new Option(none, ''), ...names.map((name) => new Option(name, name)));
  select.value = names.includes(chosen) ? chosen : '';
}

/**
 * The same, with the names under headings.
 * @param {HTMLSelectElement} select
 * @param {string} none
 * @param {[string, string[]][]} groups
 */
export function offerGroups(select, none, groups) {
  const chosen = select.value;
  const offered = JSON.stringify(groups);
  if (select.dataset.offered === offered) return;
  select.dataset.offered = offered;
  select.replaceChildren(new Option(none, ''), ...groups.map(([label, names]) => make('optgroup', { label }, ...names.map((name) => new Option(name, name)))));
  select.value = groups.some(([, names]) => names.includes(chosen)) ? chosen : '';
}
