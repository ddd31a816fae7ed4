// What can be drawn over a creature: its bones, its balls, its triangles and its weights.
import * as THREE from 'three';
import { findBone } from './creature.js';
import { find, offer } from './dom.js';

/** @import { Creature } from './creature.js' */
/** @import { Value } from './values.js' */

const onTop = { depthTest: false, depthWrite: false, transparent: true, toneMapped: false, fog: false };
const materials = {
  bone: new THREE.MeshMatcapMaterial({ ...onTop, color: 0x4fd8ff }),
  balls: Array.from({ length: 13 }, (_, index) => new THREE.MeshLambertMaterial({ color: new THREE.Color().setHSL(((index * 5) % 13) / 30, 0.55, 0.5) })),
  hollow: new THREE.MeshMatcapMaterial({ ...onTop, color: 0x3070ff, opacity: 0.35 }),
  clay: new THREE.MeshLambertMaterial({ color: 0x9a9a9a }),
  fault: new THREE.MeshMatcapMaterial({ ...onTop, color: 0xff2010, opacity: 0.85 }),
  edges: new THREE.MeshBasicMaterial({ color: 0x0a0f1a, wireframe: true, transparent: true, opacity: 0.55 }),
  weights: new THREE.MeshLambertMaterial({ vertexColors: true }),
};
/** An eight-sided spindle from the origin to (0, 1, 0). */
const spindle = new THREE.LatheGeometry([new THREE.Vector2(0, 0), new THREE.Vector2(1, 0.18), new THREE.Vector2(0, 1)], 4);
const sphere = new THREE.SphereGeometry(1, 16, 12);
const cube = new THREE.BoxGeometry(2, 2, 2);

/**
 * @param {Creature} creature
 * @param {number} size
 */
function addBones(creature, size) {
  return creature.bones.filter((bone) => bone.parent instanceof THREE.Bone && bone.parent.name !== 'Root').map((bone) => {
    const { position } = creature.bind.get(bone) ?? bone;
    const width = Math.min(0.1 * position.length(), 0.008 * size);
    const mesh = new THREE.Mesh(spindle, materials.bone);
    mesh.scale.set(width, position.length(), width);
    mesh.quaternion.setFromUnitVectors(new THREE.Vector3(0, 1, 0), position.clone().normalize());
    mesh.renderOrder = 2;
    bone.parent?.add(mesh);
    return mesh;
  });
}

/**
 * A sphere whose upper half is moved up and scaled, in units of the ball's radii.
 * @param {number} length
 * @param {number} taper
 */
function sweptSphere(length, taper) {
  const geometry = new THREE.SphereGeometry(1, 16, 13);
  const { position } = geometry.attributes;
  for (let i = 0; i < position.count; i++) {
    if (position.getY(i) > 0) position.setXYZ(i, position.getX(i) * taper, position.getY(i) * taper + length, position.getZ(i) * taper);
  }
  return geometry;
}

/**
 * @param {Value} ball
 * @param {THREE.Material} material
 */
function makeBall(ball, material) {
  const geometry = ball.box ? cube : ball.length > 0 ? sweptSphere(ball.length / ball.radii[1], ball.taper) : sphere;
  const mesh = new THREE.Mesh(geometry, material);
  const [x, y, z] = [0, 3, 6].map((at) => new THREE.Vector3().fromArray(ball.axes, at));
  mesh.matrix.makeBasis(x, y, z).scale(new THREE.Vector3().fromArray(ball.radii)).setPosition(new THREE.Vector3().fromArray(ball.centre));
  mesh.matrixAutoUpdate = false;
  mesh.castShadow = !ball.carves;
  return mesh;
}

/**
 * The balls of a shape that was refused. Those at fault are red, and show through the others.
 * @param {Value[]} balls
 */
export function makeRefusedBalls(balls) {
  const group = new THREE.Group();
  for (const ball of balls) {
    if (ball.at_fault || !ball.carves) group.add(makeBall(ball, ball.at_fault ? materials.fault : materials.clay));
  }
  return group;
}

/**
 * Each rides its bone, so that the balls play the clips too.
 * @param {Creature} creature
 * @param {Value[]} balls
 */
function addBalls(creature, balls) {
  return balls.map((ball, index) => {
    const mesh = makeBall(ball, ball.carves ? materials.hollow : materials.balls[index % materials.balls.length]);
    const bone = findBone(creature.root, ball.bone) ?? creature.root;
    mesh.matrix.premultiply((creature.bind.get(bone)?.world.clone() ?? new THREE.Matrix4()).invert());
    bone.add(mesh);
    return mesh;
  });
}

/**
 * A second mesh with the same shape and skeleton.
 * @param {THREE.SkinnedMesh} mesh
 * @param {THREE.BufferGeometry} geometry
 * @param {THREE.Material} material
 */
function addTwin(mesh, geometry, material) {
  const twin = Object.assign(mesh.clone(false), { geometry, material, castShadow: material === materials.weights, visible: true });
  mesh.parent?.add(twin);
  return twin;
}

/**
 * Each bone has a hue of its own, or else one bone's weight runs from blue to red.
 * @param {THREE.SkinnedMesh} mesh
 * @param {string} chosen
 */
function paintWeights(mesh, chosen) {
  const { position, normal, skinIndex, skinWeight } = mesh.geometry.attributes;
  const hues = mesh.skeleton.bones.map((_, index) => new THREE.Color().setHSL((index * 0.382) % 1, 0.85, 0.45));
  const colours = new THREE.Float32BufferAttribute(3 * position.count, 3);
  for (let vertex = 0; vertex < position.count; vertex++) {
    const colour = new THREE.Color(0);
    let share = 0;
    for (let slot = 0; slot < 4; slot++) {
      const [bone, weight] = [skinIndex.getComponent(vertex, slot), skinWeight.getComponent(vertex, slot)];
      colour.add(hues[bone].clone().multiplyScalar(weight));
      if (mesh.skeleton.bones[bone].name === chosen) share += weight;
    }
    if (chosen) colour.setHSL((1 - share) * 0.66, share ? 1 : 0.3, share ? 0.5 : 0.12);
    colours.setXYZ(vertex, colour.r, colour.g, colour.b);
  }
  const geometry = new THREE.BufferGeometry().setIndex(mesh.geometry.index);
  return Object.assign(geometry, { attributes: { position, normal, skinIndex, skinWeight, color: colours } });
}

export class Overlays {
  #switches = Object.fromEntries(['bones', 'balls', 'triangles', 'weights'].map((name) => [name, find(`show-${name}`, HTMLInputElement)]));
  #bone = find('weighted-bone', HTMLSelectElement);
  /** @type {THREE.Mesh[]} */
  #added = [];
  #build = () => {};

  /** @param {() => void} redraw */
  constructor(redraw) {
    for (const input of [...Object.values(this.#switches), this.#bone]) {
      input.addEventListener('change', () => {
        this.#build();
        redraw();
      });
    }
  }

  /**
   * @param {Creature} creature
   * @param {Value[]} balls
   * @param {number} size
   */
  take(creature, balls, size) {
    offer(this.#bone, 'all bones', creature.bones.map((bone) => bone.name));
    this.#build = () => {
      const { bones, balls: showsBalls, triangles, weights } = this.#switches;
      for (const mesh of this.#added) mesh.removeFromParent().geometry.dispose();
      this.#added = [...(bones.checked ? addBones(creature, size) : []), ...(showsBalls.checked ? addBalls(creature, balls) : [])];
      this.#bone.hidden = !weights.checked;
      for (const mesh of creature.meshes) {
        mesh.visible = !weights.checked && !(showsBalls.checked && mesh.name === 'skin');
        if (weights.checked) this.#added.push(addTwin(mesh, paintWeights(mesh, this.#bone.value), materials.weights));
        if (triangles.checked) this.#added.push(addTwin(mesh, mesh.geometry, materials.edges));
        // The surface steps back a little, so that its edges are drawn whole.
        for (const material of [mesh.material, materials.weights].flat()) {
          Object.assign(material, { polygonOffset: triangles.checked, polygonOffsetFactor: 1, polygonOffsetUnits: 1 });
        }
      }
    };
    this.#build();
  }
}
