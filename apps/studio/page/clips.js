// Sorts a creature's clips under headings, by what their extras say that they do.

/** @import { AnimationClip } from 'three' */

const HEADINGS = /** @type {const} */ (['Resting', 'Going', 'Turning and dodging', 'Attacks', 'Other actions', 'Changes', 'Deaths']);

/**
 * @param {AnimationClip} clip
 * @returns {typeof HEADINGS[number]}
 */
function headingOf({ userData }) {
  /** @type {{loop?: boolean, contact?: string, speed?: number, travel?: unknown, turn?: unknown, from?: string, to?: string, events?: {name: string}[]}} */
  const { loop, contact, speed, travel, turn, from, to, events = [] } = userData;
  if (loop) return speed || travel ? 'Going' : 'Resting';
  if (!to && (from || contact === 'end')) return 'Deaths';
  if (events.some(({ name }) => name === 'blow')) return 'Attacks';
  if (from !== to) return 'Changes';
  return turn || travel ? 'Turning and dodging' : 'Other actions';
}

/**
 * @param {AnimationClip[]} clips
 * @returns {[string, string[]][]} Each heading that has clips, and their names in order.
 */
export function groupClips(clips) {
  return HEADINGS.flatMap((heading) => {
    const names = clips.filter((clip) => headingOf(clip) === heading).map(({ name }) => name);
    return names.length ? [[heading, names.sort()]] : [];
  });
}
