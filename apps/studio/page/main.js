// Joins the parts of the editor.
import { fetchHead, fetchSchema, fetchState, saveChanges } from './api.js';
import { Builder } from './builder.js';
import { Controls } from './controls.js';
import { Creature } from './creature.js';
import { find, make } from './dom.js';
import { Edits } from './edits.js';
import { Keys } from './keys.js';
import { showError, showFindings, showNotice, showSetAside, showStatus } from './messages.js';
import { Store } from './store.js';
import { isObject, same } from './values.js';
import { Viewer } from './viewer.js';
import { dropTyping } from './widgets.js';

/** @import { Finding } from './api.js' */
/** @import { Outcome } from './builder.js' */
/** @import { Change, Path, Value } from './values.js' */

const WATCH_MILLISECONDS = 250;
/** While there is an error it is tried again this often, since the mend may be a file that no build has read yet. */
const RETRY_MILLISECONDS = 2000;

const [undoButton, redoButton, saveButton, downloadButton] = ['undo', 'redo', 'save', 'download'].map((id) => find(id, HTMLButtonElement));
const edits = new Edits();
const viewer = openViewer();
/** A page is for the file that was served when it loaded, and for no other. */
const [{ file, name, path: ownPath }, schema] = await Promise.all([fetchState(), fetchSchema()]);
const keys = new Keys(schema);
const controls = new Controls(find('controls', HTMLElement), find('search', HTMLInputElement), keys, edits, set);
const builder = new Builder(file, edits, showOutcome, showTrouble);
const store = new Store(file, takeFromOtherTab);

let revision = -1;
let hasSeenFile = false;
/** @type {ArrayBuffer | undefined} The full build of what the controls show. */
let glb;
/** @type {Finding | undefined} */
let headError;
let isDragging = false;
let isSaving = false;
let savesAgain = false;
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

const hasUnsavedWork = () => edits.changes.length + edits.setAside.length > 0;

function showEdits() {
  const count = edits.changes.length;
  undoButton.disabled = !edits.canStep('undo');
  redoButton.disabled = !edits.canStep('redo');
  downloadButton.disabled = !glb;
  saveButton.disabled = !count || isSaving;
  saveButton.textContent = isSaving ? 'Saving…' : count ? `Save ${count} change${count > 1 ? 's' : ''}` : 'Save';
  showSetAside(hasSeenFile ? edits.setAside : [], edits.saved);
  document.title = `${hasUnsavedWork() ? '• ' : ''}${name} - Sinew`;
}

/** @param {'draft' | 'full' | 'both'} kind */
function rebuild(kind) {
  builder.ask(kind);
  glb = undefined;
  if (kind !== 'draft') showStatus('building', 'Building…');
  if (!isDragging) store.write(edits.pending);
  controls.refresh();
  showEdits();
}

/**
 * @param {Path} path
 * @param {Value} value Undefined resets the key.
 * @param {boolean} finished
 */
function set(path, value, finished) {
  const before = edits.edited;
  edits.change(value === undefined ? keys.reset(before, path, edits.saved) : keys.set(before, path, value));
  isDragging = !finished;
  if (finished) edits.finishGesture();
  rebuild(!finished ? 'draft' : same(before, edits.edited) ? 'full' : 'both');
}

/**
 * Takes in what a text editor wrote. Gives true if the unsaved changes have had to be laid over it anew.
 * @param {Value} own
 */
function takeFile(own) {
  if (!isObject(own) || isSaving || (hasSeenFile && same(own, edits.saved))) return false;
  edits.rebase(own);
  if (!hasSeenFile && edits.changes.length) {
    edits.startHistory();
    showNotice('Unsaved changes from an earlier visit were brought back. Undo takes them away.');
  }
  hasSeenFile = true;
  return edits.pending.length > 0;
}

/** @param {Change[]} pending */
function takeFromOtherTab(pending) {
  edits.rebase(edits.saved, pending);
  rebuild('full');
}

/** @param {Outcome} outcome */
function showOutcome({ build, creature, isDraft, isLatest, seconds }) {
  const isOutdated = isLatest && takeFile(build.own);
  const error = build.findings.find((finding) => finding.severity === 'error');
  clearTimeout(retryTimer);
  showError(error ?? headError);
  if (creature) viewer.show(creature, build.outline?.balls ?? [], isDraft);
  // Only a full build says what is inherited, and no control may appear before that is known.
  if (!isDraft) {
    if (build.outline?.values) controls.takeBuilt(build.outline.values);
    keys.inherited = build.inherited ?? keys.inherited;
  }
  if (!creature) {
    const balls = build.outline?.refused ? build.outline.balls : undefined;
    const shown = balls ? 'showing its balls, with any at fault in red' : viewer.creature ? 'showing the last creature that built' : 'nothing has built yet';
    viewer.showRefused(balls);
    showStatus('error', `Error: ${shown}`);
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
  showEdits();
  if (isOutdated) rebuild('full');
}

async function save() {
  savesAgain = isSaving;
  if (isSaving || !edits.changes.length) return;
  const sent = edits.edited;
  isSaving = true;
  showEdits();
  try {
    const { saved, own } = await saveChanges(file, edits.changes).finally(() => (isSaving = false));
    showNotice(saved ? '' : 'Nothing was saved, because the file changed meanwhile. Look it over, and save again.');
    if (saved) edits.markSaved(own, sent);
    else takeFile(own);
    savesAgain &&= saved;
  } catch (error) {
    showNotice(`Nothing was saved: ${error instanceof Error ? error.message : error}`);
  }
  builder.forget();
  rebuild('full');
  if (savesAgain) save();
}

/**
 * @param {'undo' | 'redo'} way
 * @param {Path} [within]
 */
function step(way, within) {
  edits.step(way, within);
  rebuild('both');
}

function download() {
  if (!glb) return;
  const href = URL.createObjectURL(new Blob([glb], { type: 'model/gltf-binary' }));
  make('a', { href, download: `${name.replace(/\.[^.]*$/, '')}.glb` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

async function loadHead() {
  const build = await fetchHead();
  headError = build.findings.find((finding) => finding.severity === 'error');
  if (build.glb.byteLength) viewer.wear(await Creature.load(build.glb));
}

/** @param {string} path */
function showOtherFile(path) {
  if (!hasUnsavedWork()) return location.reload();
  revision = -1;
  showStatus('error', 'Another file is served');
  showError({ message: `sinew view now serves ${path}; open a new tab to edit that. The changes here are kept until it serves ${ownPath} again.` });
}

async function watch() {
  try {
    const state = await fetchState();
    if (state.file !== file) showOtherFile(state.path);
    else if (state.revision !== revision) {
      revision = state.revision;
      if (state.has_head) await loadHead();
      rebuild('full');
    }
  } catch (error) {
    revision = -1;
    showTrouble(error);
  }
  setTimeout(watch, WATCH_MILLISECONDS);
}

/**
 * In a key's box, undo is of that box alone: first what was typed and not entered, then the key's own steps.
 * @param {'undo' | 'redo'} way
 * @param {EventTarget | null} target
 */
function stepAt(way, target) {
  const isBox = target instanceof HTMLInputElement && ['text', 'number'].includes(target.type);
  if (!isBox) step(way);
  else if (way === 'redo' || !dropTyping(target)) step(way, controls.pathOf(target));
}

/** Leaving a box makes what was typed in it count. */
function leaveBox() {
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { target } = event;
  const key = (event.ctrlKey || event.metaKey ? 'ctrl+' : '') + (event.shiftKey ? 'shift+' : '') + event.key.toLowerCase();
  const isSearching = target === controls.search;
  if (key === 'ctrl+s') {
    leaveBox();
    save();
  } else if (key === 'ctrl+z' && !isSearching) stepAt('undo', target);
  else if ((key === 'ctrl+shift+z' || key === 'ctrl+y') && !isSearching) stepAt('redo', target);
  else if (key === ' ' && (target === document.body || (target instanceof HTMLInputElement && target.type === 'range'))) viewer.transport.toggle();
  else return;
  event.preventDefault();
}

undoButton.addEventListener('click', () => step('undo'));
redoButton.addEventListener('click', () => step('redo'));
saveButton.addEventListener('click', save);
downloadButton.addEventListener('click', download);
find('notice-close', HTMLElement).addEventListener('click', () => showNotice(''));
find('aside-use', HTMLElement).addEventListener('click', () => {
  edits.useSetAside();
  rebuild('both');
});
find('aside-discard', HTMLElement).addEventListener('click', () => {
  edits.discardSetAside();
  rebuild('full');
});
addEventListener('keydown', onKey);
// The browser has one history of typing for the whole page, so its undo in the search box can reach a key's box.
controls.panel.addEventListener('beforeinput', (event) => event.inputType.startsWith('history') && event.preventDefault());
// A slider that is let go where it started sends no change.
addEventListener('pointerup', () => setTimeout(() => {
  edits.finishGesture();
  isDragging = false;
  store.write(edits.pending);
}));
addEventListener('beforeunload', (event) => {
  leaveBox();
  if (hasUnsavedWork()) event.preventDefault();
});
find('name', HTMLElement).textContent = name;
edits.rebase({}, store.read());
watch();
