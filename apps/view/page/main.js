// Joins the parts of the editor.
import { fetchHead, fetchSchema, fetchState, saveChanges } from './api.js';
import { Builder } from './builder.js';
import { Controls } from './controls.js';
import { Creature } from './creature.js';
import { find, make } from './dom.js';
import { Edits } from './edits.js';
import { showError, showFindings, showNotice, showStatus } from './messages.js';
import { isObject, same } from './values.js';
import { Viewer } from './viewer.js';

/** @import { Finding } from './api.js' */
/** @import { Outcome } from './builder.js' */
/** @import { Path, Value } from './values.js' */

const WATCH_MILLISECONDS = 250;
/** While there is an error it is tried again this often, since the mend may be a file that no build has read yet. */
const RETRY_MILLISECONDS = 2000;

const [undoButton, redoButton, saveButton, downloadButton] = ['undo', 'redo', 'save', 'download'].map((id) => find(id, HTMLButtonElement));
const edits = new Edits();
const viewer = openViewer();
const controls = new Controls(find('controls', HTMLElement), find('search', HTMLInputElement), await fetchSchema(), edits, set);
const builder = new Builder(edits, showOutcome, showTrouble);

let state = { revision: -1, name: '', has_head: false };
/** @type {ArrayBuffer | undefined} The full build of what the controls show. */
let glb;
/** @type {Finding | undefined} */
let headError;
let isDragging = false;
let isSaving = false;
let retryTimer = 0;

function openViewer() {
  try {
    return new Viewer();
  } catch (error) {
    showStatus('error', 'This browser cannot draw with WebGL 2; turn it on, or use another browser');
    throw error;
  }
}

/** @param {unknown} error */
function showTrouble(error) {
  showStatus('error', error instanceof Error ? error.message : String(error));
}

function showButtons() {
  const count = edits.changes.length;
  undoButton.disabled = !edits.undos.length;
  redoButton.disabled = !edits.redos.length;
  downloadButton.disabled = !glb;
  saveButton.disabled = !count;
  saveButton.textContent = count ? `Save ${count} change${count > 1 ? 's' : ''}` : 'Save';
  document.title = `${count ? '• ' : ''}${state.name} - Sinew`;
}

/** @param {'draft' | 'full' | 'both'} kind */
function rebuild(kind) {
  builder.ask(kind);
  glb = undefined;
  if (kind !== 'draft') showStatus('building', 'Building…');
  controls.refresh();
  showButtons();
}

/**
 * @param {Path} path
 * @param {Value} value
 * @param {boolean} finished
 */
function set(path, value, finished) {
  const before = edits.edited;
  edits.set(path, value);
  isDragging = !finished;
  if (finished) edits.finishGesture();
  rebuild(!finished ? 'draft' : same(before, edits.edited) ? 'full' : 'both');
}

/**
 * Takes in what a text editor wrote. Gives true if the unsaved changes have had to be laid over it anew.
 * @param {Value} own
 */
function takeFile(own) {
  if (!isObject(own) || isSaving || same(own, edits.saved)) return false;
  const hadChanges = edits.changes.length > 0;
  const lost = edits.rebase(own).map((change) => change.path.join('.'));
  if (lost.length) showNotice(`${lost.join(', ')} changed in the file too. The file's value was kept, and the one set here was dropped.`);
  return hadChanges;
}

/** @param {Outcome} outcome */
function showOutcome({ build, creature, isDraft, isLatest, seconds }) {
  const isOutdated = isLatest && takeFile(build.own);
  const error = build.findings.find((finding) => finding.severity === 'error');
  clearTimeout(retryTimer);
  showError(error ?? headError);
  if (creature) viewer.show(creature, build.outline?.balls ?? [], isDraft);
  controls.built = build.outline?.values ?? controls.built;
  if (!creature) {
    showStatus('error', viewer.creature ? 'Error: showing the last creature that built' : 'Error: nothing has built yet');
    retryTimer = setTimeout(() => builder.ask('full'), RETRY_MILLISECONDS);
  } else if (isDraft) {
    showStatus('draft', `Draft in ${Math.round(seconds * 1000)} ms`);
  } else {
    const failed = build.findings.filter((finding) => finding.severity === 'check').length;
    const verdict = failed ? `${failed} check${failed > 1 ? 's' : ''} failed` : 'no check failed';
    showStatus('built', `Built in ${seconds.toFixed(2)} s · ${viewer.size} · ${creature.triangleCount} triangles · ${verdict}`);
    showFindings(build.findings, (finding) => viewer.goTo(finding));
    glb = build.glb;
  }
  if (isDragging || isDraft) controls.refresh();
  else controls.update();
  showButtons();
  if (isOutdated) rebuild('full');
}

async function save() {
  if (isSaving || !edits.changes.length) return;
  const sent = edits.edited;
  isSaving = true;
  try {
    const { saved, own } = await saveChanges(edits.changes).finally(() => (isSaving = false));
    showNotice(saved ? '' : 'Nothing was saved, because the file changed meanwhile. Look it over, and save again.');
    if (saved) edits.rebase(own, sent);
    else takeFile(own);
    builder.forget();
    rebuild('full');
  } catch (error) {
    showNotice(`Nothing was saved: ${error instanceof Error ? error.message : error}`);
  }
}

/** @param {'undo' | 'redo'} way */
function step(way) {
  edits[way]();
  rebuild('both');
}

function download() {
  if (!glb) return;
  const href = URL.createObjectURL(new Blob([glb], { type: 'model/gltf-binary' }));
  make('a', { href, download: `${state.name.replace(/\.[^.]*$/, '')}.glb` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

async function loadHead() {
  const build = await fetchHead();
  headError = build.findings.find((finding) => finding.severity === 'error');
  if (build.glb.byteLength) viewer.wear(await Creature.load(build.glb));
}

async function watch() {
  try {
    const before = state.revision;
    state = await fetchState();
    find('name', HTMLElement).textContent = state.name;
    if (state.revision !== before && state.has_head) await loadHead();
    if (state.revision !== before) rebuild('full');
  } catch (error) {
    state.revision = -1;
    showTrouble(error);
  }
  setTimeout(watch, WATCH_MILLISECONDS);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { target } = event;
  const key = (event.ctrlKey || event.metaKey ? 'ctrl+' : '') + (event.shiftKey ? 'shift+' : '') + event.key.toLowerCase();
  const isTyping = target instanceof HTMLInputElement && ['text', 'search'].includes(target.type);
  if (key === 'ctrl+s') {
    // Leaving a box makes what was typed in it count.
    if (target instanceof HTMLInputElement) target.blur();
    save();
  } else if (key === 'ctrl+z' && !isTyping) step('undo');
  else if ((key === 'ctrl+shift+z' || key === 'ctrl+y') && !isTyping) step('redo');
  else if (key === ' ' && (target === document.body || (target instanceof HTMLInputElement && target.type === 'range'))) viewer.transport.toggle();
  else return;
  event.preventDefault();
}

undoButton.addEventListener('click', () => step('undo'));
redoButton.addEventListener('click', () => step('redo'));
saveButton.addEventListener('click', save);
downloadButton.addEventListener('click', download);
find('notice-close', HTMLElement).addEventListener('click', () => showNotice(''));
addEventListener('keydown', onKey);
// A slider that is let go where it started sends no change.
addEventListener('pointerup', () => setTimeout(() => {
  edits.finishGesture();
  isDragging = false;
}));
addEventListener('beforeunload', (event) => edits.changes.length && event.preventDefault());
watch();
