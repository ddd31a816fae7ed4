// Times the crowd of crowd.c in three.js: a mixer and a skeleton for each creature. crowd.py runs it.
//     node crowd.mjs THREE_FOLDER FILE.glb CLIP CREATURES FRAMES
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const [folder, file, clipName] = process.argv.slice(2);
const [count, frames] = process.argv.slice(5).map(Number);

/** @param {string} path */
const load = (path) => import(pathToFileURL(join(folder, path)).href);
const { AnimationMixer, Skeleton, Texture, REVISION } = await load('build/three.module.js');
const { GLTFLoader } = await load('examples/jsm/loaders/GLTFLoader.js');

const bytes = readFileSync(file);
const loader = new GLTFLoader().register(() => ({ name: 'no pictures', loadTexture: async () => new Texture() }));
const gltf = await loader.parseAsync(bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.length), '');
const clip = gltf.animations.find((/** @type {{name: string}} */ each) => each.name === clipName);
const bound = gltf.scene.getObjectByProperty('isSkinnedMesh', true).skeleton;

// Bones alone, with one skeleton for all of a creature's meshes: the least that three.js needs.
const crowd = Array.from({ length: count }, (_, i) => {
  const root = bound.bones[0].clone();
  const bones = bound.bones.map((/** @type {{name: string}} */ bone) => root.getObjectByName(bone.name));
  const mixer = new AnimationMixer(root);
  mixer.clipAction(clip).play();
  mixer.update((clip.duration * i) / count);
  return { root, mixer, skeleton: new Skeleton(bones, bound.boneInverses) };
});

const seconds = Array.from({ length: frames }, () => {
  const started = process.cpuUsage();
  for (const { root, mixer, skeleton } of crowd) {
    mixer.update(1 / 60);
    root.updateMatrixWorld();
    skeleton.update();
  }
  const { user, system } = process.cpuUsage(started);
  return (user + system) / 1e6;
});

console.log(JSON.stringify({
  version: REVISION,
  seconds,
  bones: bound.bones.map((/** @type {{name: string}} */ bone) => bone.name),
  matrices: crowd.flatMap(({ skeleton }) => [...skeleton.boneMatrices]),
}));
