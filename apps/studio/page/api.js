// The server's routes.

/** @import { Change, Value } from './values.js' */

/**
 * @typedef {object} Finding
 * @property {'error' | 'check' | 'warning' | 'note'} severity
 * @property {string} code
 * @property {string} message
 * @property {string | null} file
 * @property {number} line
 * @property {number} column
 * @property {string | null} excerpt
 * @property {string | null} clip
 * @property {number} frame
 * @property {[number, number, number]} [position]
 */

/**
 * @typedef {object} Build
 * @property {Finding[]} findings
 * @property {Value} own The file's own values, without the changes; absent if it does not parse.
 * @property {Value} [inherited] What it takes from the files that it extends; a draft does not say.
 * @property {{values?: Value, balls?: Value[], refused?: boolean}} [outline]
 * @property {ArrayBuffer} glb Empty after an error.
 */

/**
 * @param {string} route
 * @param {object} [body]
 */
async function ask(route, body) {
  const post = { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(`api/${route}`, body ? post : {}).catch(() => {
    throw new Error('sinew view is not answering; start it again, and your unsaved changes will still be here');
  });
  if (!response.ok && response.status !== 409) throw new Error(await response.text());
  return response;
}

/**
 * @param {Response} response
 * @returns {Promise<Build>}
 */
async function unpack(response) {
  const whole = await response.arrayBuffer();
  const end = 4 + new DataView(whole).getUint32(0, true);
  return { findings: [], ...JSON.parse(new TextDecoder().decode(whole.slice(4, end))), glb: whole.slice(end) };
}

/**
 * `file` names the served file in later requests.
 * @returns {Promise<{revision: number, name: string, path: string, file: string, has_head: boolean}>}
 */
export const fetchState = async () => (await ask('state')).json();

/** @returns {Promise<Value>} */
export const fetchSchema = async () => (await ask('schema')).json();

export const fetchHead = async () => unpack(await ask('head'));

/**
 * @param {string} file
 * @param {Change[]} changes
 * @param {boolean} draft
 */
export const fetchBuild = async (file, changes, draft) => unpack(await ask('build', { file, changes, draft }));

/**
 * @param {string} file
 * @param {Change[]} changes
 * @returns {Promise<{saved: boolean, own: Value}>}
 */
export const saveChanges = async (file, changes) => (await ask('save', { file, changes })).json();
