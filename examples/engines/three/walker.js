import { AnimationMixer, LinearInterpolant, MathUtils, Matrix4 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** @param {string} url a GLB that Sinew built */
export async function loadWalker(url) {
  const { scene, animations } = await new GLTFLoader().loadAsync(url);
  const [walk] = animations.filter((clip) => clip.name === 'walk');
  if (!walk) throw new Error(`${url} has no clip named walk`);
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(walk).play();
  // three.js culls by the bounds of one pose, which a clip may leave.
  scene.traverse((node) => (node.frustumCulled = false));

  const placeAt = courseOf(walk);
  /** @param {number} seconds */
  function step(seconds) {
    const time = mixer.time % walk.duration;
    mixer.update(seconds);
    scene.updateMatrix();
    scene.matrix.multiply(placeAt(time).invert()).multiply(placeAt(time + seconds));
    scene.matrix.decompose(scene.position, scene.quaternion, scene.scale);
  }
  return { scene, animations, mixer, step };
}

/**
 * Joins rows of a time and some values by straight lines.
 * @param {number[][]} rows
 */
function curveOf(rows) {
  return new LinearInterpolant(Float64Array.from(rows, ([time]) => time), Float64Array.from(rows.flatMap((row) => row.slice(1))), rows[0].length - 1);
}

/**
 * Where a clip has taken the creature by any time, if it is played again and again. A steady gait has a speed; a hop, a
 * sidle or a take-off has travel; and a clip that steps round has a turn.
 * @param {import('three').AnimationClip} clip
 */
function courseOf({ duration, userData }) {
  const { speed = 0, travel, turn } = /** @type {{ speed?: number, travel?: number[][], turn?: number[][] }} */ (userData);
  const path = curveOf(travel ?? [[0, 0, 0, 0], [duration, 0, 0, speed * duration]]);
  const heading = curveOf(turn ?? [[0, 0], [duration, 0]]);
  /** @type {(time: number) => Matrix4} */
  const placeAt = (time) => {
    if (time > duration) return placeAt(duration).multiply(placeAt(0).invert()).multiply(placeAt(time - duration));
    const [x, y, z] = path.evaluate(time);
    return new Matrix4().makeRotationY(MathUtils.degToRad(heading.evaluate(time)[0])).setPosition(x, y, z);
  };
  return placeAt;
}
