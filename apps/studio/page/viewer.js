// What is on the stage: the creature, what is drawn over it, and where the camera looks.
import * as THREE from 'three';
import { dispose } from './creature.js';
import { find } from './dom.js';
import { makeRefusedBalls, Overlays } from './overlays.js';
import { Stage } from './stage.js';
import { Transport } from './transport.js';

/** @import { Finding } from './api.js' */
/** @import { Creature } from './creature.js' */
/** @import { Value } from './values.js' */

const THREE_QUARTERS = new THREE.Vector3(0.55, 0.17, 1);

export class Viewer {
  /** @type {Creature | undefined} */
  creature;
  /** @type {Creature | undefined} */
  #head;
  /** @type {THREE.Group | undefined} */
  #refused;
  #stage = new Stage(find('canvas', HTMLCanvasElement));
  #overlays = new Overlays(() => this.#stage.redraw());
  #marker = new THREE.Mesh(new THREE.RingGeometry(0.75, 1, 40), new THREE.MeshBasicMaterial({ color: 0xff3020, depthTest: false, transparent: true, toneMapped: false }));
  #standing = new THREE.Box3();
  #framedRadius = 0;
  transport = new Transport(this.#stage);

  constructor() {
    this.#marker.visible = false;
    this.#marker.onBeforeRender = (_renderer, _scene, camera) => {
      this.#marker.quaternion.copy(camera.quaternion);
      this.#marker.scale.setScalar(0.018 * camera.position.distanceTo(this.#marker.position));
      this.#marker.updateMatrixWorld();
    };
    this.#stage.scene.add(this.#marker);
    this.transport.onMove = () => (this.#marker.visible = false);
    find('look-whole', HTMLElement).addEventListener('click', () => this.#lookAt(this.#standing, 1));
    find('look-face', HTMLElement).addEventListener('click', () => this.#lookAt(this.creature?.measure(true), 1.15));
  }

  /** As it stands, in words. */
  get size() {
    const { x, y, z } = this.#standing.getSize(new THREE.Vector3());
    return `${y.toFixed(2)} m tall, ${x.toFixed(2)} wide, ${z.toFixed(2)} long`;
  }

  /**
   * @param {THREE.Box3 | undefined} box
   * @param {number} margin
   */
  #lookAt(box, margin) {
    if (!box || box.isEmpty()) return;
    const sphere = box.getBoundingSphere(new THREE.Sphere());
    sphere.radius *= margin;
    this.#stage.lookAt(sphere, THREE_QUARTERS);
  }

  /**
   * The camera stays where the user put it, unless the creature has become far larger or smaller.
   * @param {Creature} creature
   */
  #measure(creature) {
    creature.root.position.y = 0;
    creature.pose(creature.clips.find((clip) => clip.name === 'idle'), 0);
    this.#frame(creature.measure());
  }

  /** @param {THREE.Box3} box */
  #frame(box) {
    this.#standing = box;
    this.#stage.suit(this.#standing);
    const { radius } = this.#standing.getBoundingSphere(new THREE.Sphere());
    if (radius < 1.5 * this.#framedRadius && radius > this.#framedRadius / 2.5) return;
    this.#framedRadius = radius;
    this.#lookAt(this.#standing, 1);
  }

  /**
   * @param {Creature} creature
   * @param {Value[]} balls
   * @param {boolean} isDraft
   */
  show(creature, balls, isDraft) {
    this.#dropRefused();
    this.#head?.root.removeFromParent();
    if (this.creature) dispose(this.creature.root);
    creature.wear(this.#head);
    if (!isDraft || !this.creature) this.#measure(creature);
    this.creature = creature;
    this.#marker.visible = false;
    this.#stage.scene.add(creature.root);
    this.#overlays.take(creature, balls, this.#standing.getSize(new THREE.Vector3()).length());
    this.transport.take(creature, isDraft);
  }

  #dropRefused() {
    if (this.#refused) dispose(this.#refused);
    this.#refused = undefined;
    if (this.creature) this.creature.root.visible = true;
  }

  /**
   * Shows the balls of a refused shape in place of the last creature that built; with none, that creature again.
   * @param {Value[] | undefined} balls
   */
  showRefused(balls) {
    this.#dropRefused();
    this.#stage.redraw();
    if (!balls) return;
    this.#refused = makeRefusedBalls(balls);
    this.#stage.scene.add(this.#refused);
    this.#marker.visible = false;
    if (this.creature) this.creature.root.visible = false;
    else this.#frame(new THREE.Box3().setFromObject(this.#refused));
  }

  /** @param {Creature} head */
  wear(head) {
    if (this.#head) dispose(this.#head.root);
    this.#head = head;
    this.creature?.wear(head);
  }

  /**
   * Stops at a finding's frame, rings its place, and looks at it from outside the body.
   * @param {Finding} finding
   */
  goTo({ clip, frame, position }) {
    if (!this.creature || (!clip && !position)) return;
    this.transport.goTo(clip ?? '', frame);
    if (!position) return;
    const whole = this.creature.measure().getBoundingSphere(new THREE.Sphere());
    this.creature.root.localToWorld(this.#marker.position.fromArray(position));
    this.#marker.visible = true;
    const outward = this.#marker.position.clone().sub(whole.center).setY(0).normalize();
    this.#stage.lookAt(new THREE.Sphere(this.#marker.position.clone(), 0.6 * whole.radius), outward.add(new THREE.Vector3(0, 0.25, 0.05)));
  }
}
