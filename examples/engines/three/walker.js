import { AnimationMixer, LinearInterpolant, Vector3 } from 'three';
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

  const travelled = travelOf(walk);
  /** @param {number} seconds */
  function step(seconds) {
    const before = travelled(mixer.time);
    mixer.update(seconds);
    scene.position.add(travelled(mixer.time).sub(before).applyQuaternion(scene.quaternion));
  }
  return { scene, animations, mixer, step };
}

/**
 * How far a loop has carried the creature after any time. A steady gait has a speed; a hop or a sidle has travel.
 * @param {import('three').AnimationClip} clip
 */
function travelOf({ duration, userData }) {
  const { speed = 0, travel } = /** @type {{ speed?: number, travel?: number[][] }} */ (userData);
  const keys = travel ?? [[0, 0, 0, 0], [duration, 0, 0, speed * duration]];
  const path = new LinearInterpolant(Float64Array.from(keys, ([time]) => time), Float64Array.from(keys.flatMap((key) => key.slice(1))), 3);
  const lap = new Vector3().fromArray(path.evaluate(duration));
  return (/** @type {number} */ time) =>
    new Vector3().fromArray(path.evaluate(time % duration)).addScaledVector(lap, Math.floor(time / duration));
}
