// One built GLB on the stage: its pose, its jaw and its separate head.
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** @import { GLTF } from 'three/addons/loaders/GLTFLoader.js' */
/** @typedef {Map<string, {turn: THREE.Quaternion, shift: THREE.Vector3}>} Pose Each node's departure from its bind pose. */

/**
 * A column of a table whose rows start with their time.
 * @param {number[][] | undefined} rows
 * @param {number} time
 * @param {number} column
 */
function readCurve(rows, time, column) {
  if (!rows?.length) return 0;
  const next = rows.findIndex((row) => row[0] > time);
  if (next <= 0) return rows[next < 0 ? rows.length - 1 : 0][column];
  const [from, to] = [rows[next - 1], rows[next]];
  return THREE.MathUtils.mapLinear(time, from[0], to[0], from[column], to[column]);
}

/**
 * The extras of Root say how far each jaw opens about its +X, and how open it was bound.
 * @param {THREE.Object3D} root
 */
function findJaws(root) {
  /** @type {{jaws?: {bone: string, gape_degrees: number, bound_at: number}[]}} */
  const { jaws = [] } = root.getObjectByName('Root')?.userData ?? {};
  return jaws.flatMap(({ bone: name, gape_degrees, bound_at }) => {
    const bone = findBone(root, name);
    if (!bone) return [];
    const [shut, wide] = [-bound_at, 1 - bound_at].map((share) =>
      new THREE.Quaternion().setFromEuler(new THREE.Euler(THREE.MathUtils.degToRad(share * gape_degrees))).premultiply(bone.quaternion));
    return [{ bone, shut, wide }];
  });
}

/** The columns of a clip's `face` rows, after the time. */
const FACE_VALUES = ['look_left', 'look_up', 'shut', 'brow_raise', 'brow_frown', 'upper_lip', 'lower_lip', 'nostrils'];

/**
 * three.js rewrites some characters of a node's name.
 * @param {THREE.Object3D} root
 * @param {string} name As it is in the GLB.
 */
export function findBone(root, name) {
  return root.getObjectByName(THREE.PropertyBinding.sanitizeNodeName(name));
}

/** @param {THREE.Object3D} root */
export function dispose(root) {
  root.removeFromParent();
  root.traverse((node) => {
    if (node instanceof THREE.SkinnedMesh) node.skeleton.dispose();
    if (!(node instanceof THREE.Mesh || node instanceof THREE.Line)) return;
    node.geometry.dispose();
    for (const part of Object.values(node.material)) if (part instanceof THREE.Texture) part.dispose();
  });
}

export class Creature {
  /** @type {THREE.SkinnedMesh[]} */
  meshes = [];
  /** @type {Map<THREE.Object3D, {position: THREE.Vector3, quaternion: THREE.Quaternion, world: THREE.Matrix4}>} */
  bind = new Map();
  /** @type {Creature | undefined} */
  head;
  /** @type {Map<THREE.KeyframeTrack, {node: THREE.Object3D, property: string, curve: THREE.Interpolant}>} */
  #tracks = new Map();

  /** @param {ArrayBuffer} glb */
  static async load(glb) {
    return new Creature(await new GLTFLoader().parseAsync(glb, ''));
  }

  /** @param {GLTF} gltf */
  constructor(gltf) {
    this.root = gltf.scene;
    this.clips = gltf.animations;
    this.root.updateMatrixWorld(true);
    this.root.traverse((node) => {
      this.bind.set(node, { position: node.position.clone(), quaternion: node.quaternion.clone(), world: node.matrixWorld.clone() });
      if (node instanceof THREE.SkinnedMesh) this.meshes.push(node);
    });
    for (const mesh of this.meshes) Object.assign(mesh, { castShadow: true, receiveShadow: true, frustumCulled: false, boundingSphere: new THREE.Sphere() });
    for (const track of this.clips.flatMap((clip) => clip.tracks)) {
      const dot = track.name.lastIndexOf('.');
      const node = this.root.getObjectByName(track.name.slice(0, dot));
      const curve = track.InterpolantFactoryMethodLinear(new Float32Array(track.getValueSize()));
      if (node) this.#tracks.set(track, { node, property: track.name.slice(dot + 1), curve });
    }
    this.bones = this.meshes[0]?.skeleton.bones ?? [];
    this.jaws = findJaws(this.root);
  }

  get triangleCount() {
    return this.meshes.reduce((sum, mesh) => sum + (mesh.geometry.index?.count ?? 0) / 3, 0);
  }

  /** @param {Creature | undefined} head */
  wear(head) {
    const socket = this.root.getObjectByName('HeadSocket');
    this.head = socket && head;
    if (head) socket?.add(head.root);
  }

  /**
   * @param {THREE.AnimationClip | undefined} clip Undefined for the bind pose.
   * @param {number} time
   * @returns {THREE.Vector3} How far a game would have moved the creature, which is only turned here.
   */
  pose(clip, time) {
    for (const [node, { position, quaternion }] of this.bind) {
      node.position.copy(position);
      node.quaternion.copy(quaternion);
    }
    for (const track of clip?.tracks ?? []) {
      const found = this.#tracks.get(track);
      if (found) Reflect.get(found.node, found.property).fromArray(found.curve.evaluate(time));
    }
    /** @type {{jaw?: number[][], face?: number[][], speed?: number, travel?: number[][], turn?: number[][], root_motion?: boolean}} */
    const { jaw, face, speed = 0, travel, turn, root_motion } = clip?.userData ?? {};
    this.head?.openJaw(readCurve(jaw, time, 1));
    this.head?.showFace((value) => readCurve(face, time, 1 + FACE_VALUES.indexOf(value)));
    // With root motion, the keys have moved and turned it already.
    this.root.rotation.y = root_motion ? 0 : THREE.MathUtils.degToRad(readCurve(turn, time, 1));
    if (root_motion) return new THREE.Vector3();
    return new THREE.Vector3(readCurve(travel, time, 1), readCurve(travel, time, 2), travel ? readCurve(travel, time, 3) : speed * time);
  }

  /**
   * In water or air. What a creature of the ground spawns out of is neither.
   * @param {THREE.AnimationClip | undefined} clip
   */
  isAfloat(clip) {
    if (clip?.userData.contact !== 'none') return false;
    const opensOnto = clip.userData.from ? undefined : this.clips.find(({ name }) => name === clip.userData.to);
    return !opensOnto || opensOnto.userData.contact === 'none';
  }

  /** @param {number} share From 0, shut, to 1, wide. */
  openJaw(share) {
    for (const { bone, shut, wide } of this.jaws) bone.quaternion.slerpQuaternions(shut, wide, share);
    this.head?.openJaw(share);
  }

  /** @param {(value: string) => number} valueOf */
  showFace(valueOf) {
    /** @type {{face?: {bone: string, value: string, radians: number[]}[]}} */
    const { face = [] } = this.root.getObjectByName('Root')?.userData ?? {};
    /** @type {Map<string, THREE.Vector3>} */
    const turns = new Map();
    for (const { bone, value, radians } of face) {
      turns.set(bone, (turns.get(bone) ?? new THREE.Vector3()).addScaledVector(new THREE.Vector3().fromArray(radians), valueOf(value)));
    }
    for (const [name, turn] of turns) {
      const bone = findBone(this.root, name);
      const bound = bone && this.bind.get(bone);
      if (bound) bone.quaternion.setFromAxisAngle(turn.clone().normalize(), turn.length()).premultiply(bound.quaternion);
    }
  }

  /** @returns {Pose} */
  capture() {
    return new Map([...this.bind].map(([node, { position, quaternion }]) => [
      node.name,
      { turn: quaternion.clone().invert().multiply(node.quaternion), shift: node.position.clone().sub(position) },
    ]));
  }

  /**
   * A draft has no clips, so it borrows the pose of the creature before it.
   * @param {Pose} pose
   */
  imitate(pose) {
    for (const bone of this.bones) {
      const own = pose.get(bone.name);
      if (own) bone.quaternion.multiply(own.turn);
      if (own) bone.position.add(own.shift);
    }
  }

  /**
   * Of the skin as it is posed.
   * @param {boolean} [onlyFace]
   * @returns {THREE.Box3}
   */
  measure(onlyFace = false) {
    this.root.updateWorldMatrix(true, false);
    this.root.updateMatrixWorld(true);
    const box = this.head?.measure() ?? new THREE.Box3();
    if (onlyFace && this.head) return box;
    const face = new Set();
    this.root.getObjectByName('Head')?.traverse((node) => face.add(node));
    const point = new THREE.Vector3();
    for (const mesh of this.meshes) {
      const { skinIndex } = mesh.geometry.attributes;
      for (let vertex = 0; vertex < skinIndex.count; vertex++) {
        if (onlyFace && face.size && !face.has(mesh.skeleton.bones[skinIndex.getX(vertex)])) continue;
        box.expandByPoint(mesh.localToWorld(mesh.getVertexPosition(vertex, point)));
      }
    }
    return box;
  }
}
