// Walks creature.glb over a floor, with a camera that keeps pace.
import * as THREE from 'three';
import { loadWalker } from './walker.js';

const walker = await loadWalker('creature.glb');
const bounds = new THREE.Box3().setFromObject(walker.scene);
const size = bounds.getSize(new THREE.Vector3()).length();
const middle = bounds.getCenter(new THREE.Vector3());

const world = new THREE.Scene();
world.background = new THREE.Color(0x9aa4ad);
world.fog = new THREE.Fog(world.background, 2 * size, 7 * size);
const tiles = new THREE.DataTexture(new Uint8Array([50, 48, 44, 255, 40, 38, 35, 255, 40, 38, 35, 255, 50, 48, 44, 255]), 2, 2);
tiles.wrapS = tiles.wrapT = THREE.RepeatWrapping;
tiles.repeat.setScalar(200);
tiles.needsUpdate = true;
const floor = new THREE.Mesh(new THREE.PlaneGeometry(200, 200, 20, 20), new THREE.MeshStandardMaterial({ map: tiles }));
floor.rotateX(-Math.PI / 2).receiveShadow = true;
world.add(walker.scene, floor, new THREE.HemisphereLight(0xdde6ff, 0x554a40, 1.4));

const sun = new THREE.DirectionalLight(0xfff2e0, 3);
sun.position.set(size, 2 * size, 1.5 * size);
sun.target = walker.scene;
sun.shadow.camera = new THREE.OrthographicCamera(-size, size, size, -size, 0, 6 * size);
sun.shadow.mapSize.setScalar(2048);
sun.shadow.normalBias = 0.005 * size;
const camera = new THREE.PerspectiveCamera(35, 1, 0.05 * size, 20 * size);
camera.position.set(0.95 * size, 0.15 * size, 1.15 * size).add(middle);
camera.lookAt(middle);
walker.scene.add(sun, camera).traverse((node) => (node.castShadow = true));

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);

function fit() {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener('resize', fit);
fit();

const timer = new THREE.Timer();
renderer.setAnimationLoop(() => {
  walker.step(Math.min(timer.update().getDelta(), 0.1));
  // The floor repeats, so it never ends.
  walker.scene.position.x %= 20;
  walker.scene.position.z %= 20;
  renderer.render(world, camera);
});
