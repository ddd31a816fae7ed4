// The lit floor, the camera and the drawing. It draws only when something has changed.
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

const HAZE = 0x20232a;
// In radii of the creature: how far it rises in the picture before the floor drops away instead, which shows a jump and
// keeps a take-off in view; and how far under a swimmer or a flier the floor is, to clear its fins and wings.
const MOST_RISE = 0.5;
const AFLOAT = 0.45;

/** A dim room with soft lamps, for wet skin to mirror, and a sky over a dark floor, without which metal looks like paint. */
function lampRoom() {
  const room = new THREE.Scene();
  room.background = new THREE.Color(0.2, 0.215, 0.25);
  const floor = new THREE.Mesh(new THREE.CircleGeometry(40).rotateX(-Math.PI / 2), new THREE.MeshBasicMaterial());
  floor.material.color.setRGB(0.1, 0.095, 0.09);
  floor.position.y = -3;
  room.add(floor);
  for (const [x, y, z, size, brightness] of [[0, 6, 0, 3, 1.2], [5.5, 1.2, 3, 1.3, 4], [3, 2.5, -5, 1.5, 7], [-4, 4.4, 3.6, 0.7, 22]]) {
    const lamp = new THREE.Mesh(new THREE.SphereGeometry(size), new THREE.MeshBasicMaterial());
    lamp.material.color.setScalar(brightness);
    lamp.position.set(x, y, z);
    room.add(lamp);
  }
  return room;
}

/** @param {number} size In pixels. */
function tileTexture(size) {
  const pixels = new Uint8Array(4 * size * size).map((_, at) => (at < 4 * size || (at >> 2) % size === 0 ? 150 : 255));
  const texture = new THREE.DataTexture(pixels, size, size);
  Object.assign(texture, { wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping, generateMipmaps: true, anisotropy: 4 });
  Object.assign(texture, { minFilter: THREE.LinearMipmapLinearFilter, magFilter: THREE.LinearFilter, needsUpdate: true });
  return texture;
}

export class Stage {
  scene = new THREE.Scene();
  camera = new THREE.PerspectiveCamera(30);
  #key = new THREE.DirectionalLight(0xfff4e6, 2.1);
  #tiles = tileTexture(64);
  #floor = new THREE.Mesh(new THREE.PlaneGeometry().rotateX(-Math.PI / 2), new THREE.MeshLambertMaterial({ color: 0x5c5e64, map: this.#tiles }));
  #fog = new THREE.Fog(HAZE);
  #bounds = new THREE.Sphere();
  #tile = 1;
  #lowest = 0;
  #isDue = false;
  /** @type {((seconds: number) => boolean) | undefined} Called before each picture; true asks for another. */
  onFrame;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.renderer.toneMapping = THREE.NeutralToneMapping;
    this.renderer.shadowMap.enabled = true;
    this.orbit = new OrbitControls(this.camera, canvas);
    this.orbit.addEventListener('change', () => this.redraw());
    this.scene.background = new THREE.Color(HAZE);
    this.scene.environment = new THREE.PMREMGenerator(this.renderer).fromScene(lampRoom(), 0, 0.1, 100, { size: 128 }).texture;
    this.scene.fog = this.#fog;
    this.#key.castShadow = this.#floor.receiveShadow = true;
    this.#key.shadow.mapSize.setScalar(1024);
    this.#key.shadow.radius = 3;
    this.scene.add(this.#key, this.#key.target, this.#floor);
    new ResizeObserver(() => this.#resize()).observe(canvas);
    this.#resize();
  }

  #resize() {
    const { clientWidth, clientHeight } = this.renderer.domElement;
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.setSize(clientWidth, clientHeight, false);
    this.camera.aspect = clientWidth / Math.max(clientHeight, 1);
    this.redraw();
  }

  /**
   * Sizes the floor and the shadow to a creature.
   * @param {THREE.Box3} box
   */
  suit(box) {
    const { radius } = box.getBoundingSphere(this.#bounds);
    this.#tile = [0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10].find((size) => size > radius / 6) ?? 25;
    this.#tiles.repeat.setScalar(400);
    this.#floor.scale.setScalar(400 * this.#tile);
    // A lone head hangs about its socket.
    this.#lowest = box.min.y < -0.1 * radius ? box.min.y - 0.2 * radius : 0;
    this.#floor.position.y = this.#lowest;
    const reach = 1.7 * radius;
    Object.assign(this.#key.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, near: radius, far: 12 * radius });
    this.#key.shadow.camera.updateProjectionMatrix();
    this.#key.shadow.normalBias = 0.012 * radius;
    this.#key.target.position.copy(this.#bounds.center);
  }

  /**
   * Moves the floor under a creature that travels on the spot.
   * @param {THREE.Vector3} travel
   * @param {boolean} isAfloat
   * @param {boolean} isGrounded The clip is made for a floor at 0.
   * @returns {number} How much of the rise is left for the creature.
   */
  slideFloor(travel, isAfloat, isGrounded) {
    this.#tiles.offset.set(travel.x / this.#tile, -travel.z / this.#tile);
    const { radius } = this.#bounds;
    const rise = Math.min(travel.y, MOST_RISE * radius);
    const floor = isGrounded ? 0 : Math.min(this.#lowest, isAfloat ? -AFLOAT * radius : 0);
    this.#floor.position.y = floor + rise - travel.y;
    return rise;
  }

  /**
   * @param {THREE.Sphere} sphere
   * @param {THREE.Vector3} from A direction.
   */
  lookAt({ center, radius }, from) {
    const distance = radius / Math.sin(THREE.MathUtils.degToRad(this.camera.fov / 2)) / Math.min(this.camera.aspect, 1);
    this.orbit.target.copy(center);
    this.camera.position.copy(center).addScaledVector(from.clone().normalize(), distance);
    this.orbit.update();
    this.redraw();
  }

  redraw() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame((milliseconds) => {
      const goesOn = this.onFrame?.(milliseconds / 1000);
      this.#isDue = false;
      this.#draw();
      if (goesOn) this.redraw();
    });
  }

  /** The lamps go round with the camera, so that every side is seen in the same light. */
  #draw() {
    const { center, radius } = this.#bounds;
    const heading = this.orbit.getAzimuthalAngle();
    const distance = this.camera.position.distanceTo(center);
    this.scene.environmentRotation.y = heading;
    this.#key.position.setFromSphericalCoords(5 * radius, 0.85, heading - 0.84).add(center);
    Object.assign(this.#fog, { near: distance + 0.6 * radius, far: distance + 5 * radius });
    Object.assign(this.camera, { near: this.orbit.getDistance() / 30, far: distance + 8 * radius });
    this.camera.updateProjectionMatrix();
    this.renderer.render(this.scene, this.camera);
  }
}
