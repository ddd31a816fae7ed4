// Asks for builds: drafts at once, then the full build. One of each kind is in hand at a time, and always the newest.
import { fetchBuild } from './api.js';
import { Creature, dispose } from './creature.js';

/** @import { Build } from './api.js' */
/** @import { Edits } from './edits.js' */
/** @typedef {{build: Build, creature?: Creature, isDraft: boolean, isLatest: boolean, seconds: number}} Outcome */

/** A drag that rests this long gets its full build. */
const REST_MILLISECONDS = 500;

export class Builder {
  #wanted = 0;
  /** Versions count the changes: `due` is the last one asked for, and none up to `done` is worth showing. */
  #lanes = { draft: { isBusy: false, due: 0 }, full: { isBusy: false, due: 0 } };
  #done = 0;
  #restTimer = 0;

  /**
   * @param {string} file
   * @param {Edits} edits
   * @param {(outcome: Outcome) => void} onOutcome
   * @param {(error: unknown) => void} onTrouble
   */
  constructor(file, edits, onOutcome, onTrouble) {
    this.file = file;
    this.edits = edits;
    this.onOutcome = onOutcome;
    this.onTrouble = onTrouble;
  }

  /** Makes the builds now in hand void, as when the file has been written since they read it. */
  forget() {
    this.#done = ++this.#wanted;
  }

  /** @param {'draft' | 'full' | 'both'} kind After 'draft', the full build waits for a rest. */
  ask(kind) {
    this.#wanted++;
    clearTimeout(this.#restTimer);
    if (kind !== 'full') this.#run('draft');
    if (kind !== 'draft') this.#run('full');
    else this.#restTimer = setTimeout(() => this.#run('full'), REST_MILLISECONDS);
  }

  /** @param {'draft' | 'full'} kind */
  async #run(kind) {
    const lane = this.#lanes[kind];
    lane.due = this.#wanted;
    if (lane.isBusy) return;
    lane.isBusy = true;
    for (let version = 0; version < lane.due;) {
      version = this.#wanted;
      await this.#build(kind, version).catch(this.onTrouble);
    }
    lane.isBusy = false;
  }

  /**
   * A draft is worth showing until something newer has been; a full build only if nothing has changed since.
   * @param {'draft' | 'full'} kind
   * @param {number} version
   */
  async #build(kind, version) {
    const isDraft = kind === 'draft';
    const isStale = () => version <= this.#done || (!isDraft && version < this.#wanted);
    const started = performance.now();
    const build = await fetchBuild(this.file, this.edits.changes, isDraft);
    const creature = build.glb.byteLength && !isStale() ? await Creature.load(build.glb) : undefined;
    if (isStale()) return creature && dispose(creature.root);
    if (!isDraft) this.#done = version;
    this.onOutcome({ build, creature, isDraft, isLatest: version === this.#wanted, seconds: (performance.now() - started) / 1000 });
  }
}
