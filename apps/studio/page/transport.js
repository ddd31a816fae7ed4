// The bar under the creature: which clip, which frame, and the jaw.
import { groupClips } from './clips.js';
import { find, offerGroups } from './dom.js';

/** @import { Creature, Pose } from './creature.js' */
/** @import { Stage } from './stage.js' */

export class Transport {
  #choice = find('clip', HTMLSelectElement);
  #button = find('play', HTMLButtonElement);
  #slider = find('frame', HTMLInputElement);
  #text = find('frame-text', HTMLOutputElement);
  #holdsJaw = find('hold-jaw', HTMLInputElement);
  #jaw = find('jaw', HTMLInputElement);
  /** @type {Creature | undefined} */
  #creature;
  /** @type {Pose | undefined} Set while a draft is shown. */
  #borrowed;
  #time = 0;
  #lastTick = 0;
  #isPlaying = false;
  /** @type {(() => void) | undefined} Called when the user leaves the present frame. */
  onMove;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    stage.onFrame = (seconds) => this.#advance(seconds);
    this.#button.addEventListener('click', () => this.toggle());
    this.#slider.addEventListener('input', () => this.goTo(this.#choice.value, this.#slider.valueAsNumber));
    this.#choice.addEventListener('change', () => {
      this.goTo(this.#choice.value, 0);
      this.toggle();
    });
    this.#holdsJaw.addEventListener('change', () => this.#show());
    this.#jaw.addEventListener('input', () => {
      this.#holdsJaw.checked = true;
      this.#show();
    });
  }

  get #clip() {
    return this.#creature?.clips.find((clip) => clip.name === this.#choice.value);
  }

  /** A clip is baked in this many equal steps. */
  get #lastFrame() {
    return Math.max(Math.round((this.#clip?.duration ?? 0) * 30), 1);
  }

  /**
   * @param {Creature} creature
   * @param {boolean} isDraft
   */
  take(creature, isDraft) {
    this.#borrowed = isDraft ? (this.#borrowed ?? this.#creature?.capture()) : undefined;
    this.#creature = creature;
    if (!isDraft) {
      const names = creature.clips.map((clip) => clip.name);
      const isFirst = this.#choice.length <= 1;
      offerGroups(this.#choice, 'bind pose', groupClips(creature.clips));
      if (isFirst && names.includes('idle')) this.#choice.value = 'idle';
    }
    this.#holdsJaw.disabled = this.#jaw.disabled = !creature.jaws.length && !creature.head;
    this.#show();
  }

  toggle() {
    this.#isPlaying = !this.#isPlaying && Boolean(this.#clip);
    this.#lastTick = 0;
    this.onMove?.();
    this.#show();
  }

  /**
   * Stops at that frame.
   * @param {string} clip Empty for the bind pose.
   * @param {number} frame
   */
  goTo(clip, frame) {
    this.#choice.value = clip;
    this.#isPlaying = false;
    this.#time = (frame / this.#lastFrame) * (this.#clip?.duration ?? 0);
    this.onMove?.();
    this.#show();
  }

  /** @param {number} seconds */
  #advance(seconds) {
    const clip = this.#clip;
    const step = this.#lastTick ? seconds - this.#lastTick : 0;
    this.#lastTick = clip && this.#isPlaying ? seconds : 0;
    if (!clip || !this.#isPlaying) return false;
    // A clip that does not loop rests a moment at its end.
    this.#time = (this.#time + step) % (clip.duration + (clip.userData.loop ? 0 : 0.6));
    this.#show();
    return true;
  }

  #show() {
    const clip = this.#clip;
    const time = Math.min(this.#time, clip?.duration ?? 0);
    const creature = this.#creature;
    const travel = creature?.pose(clip, time);
    // A lone head's clip says nothing of a floor, whatever its contact.
    const isGrounded = Boolean(clip?.userData.contact !== 'none' && clip && creature?.clips.some(({ name }) => name === 'idle'));
    if (this.#borrowed) creature?.imitate(this.#borrowed);
    else if (creature && travel) creature.root.position.y = this.stage.slideFloor(travel, creature.isAfloat(clip), isGrounded);
    if (this.#holdsJaw.checked) this.#creature?.openJaw(this.#jaw.valueAsNumber);
    this.stage.redraw();
    if (this.#borrowed) return;
    const [frame, last] = clip?.duration ? [Math.round((time / clip.duration) * this.#lastFrame), this.#lastFrame] : [0, 0];
    Object.assign(this.#slider, { max: last, disabled: !clip }, { value: frame });
    Object.assign(this.#button, { textContent: this.#isPlaying && clip ? 'Pause' : 'Play', disabled: !clip });
    this.#text.value = `${frame} / ${last}`;
  }
}
