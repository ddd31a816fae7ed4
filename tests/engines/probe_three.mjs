// Runs examples/engines/three in headless Chromium; check.py says what it reads and writes.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startBrowser } from '../editor/harness.mjs';

const folder = process.argv[2];

/**
 * Runs in the page.
 * @param {{ name: string, seconds: number }} asked
 */
async function read({ name, seconds }) {
  const THREE = await import('three');
  /** @type {typeof import('../../examples/engines/three/walker.js')} */
  const { loadWalker } = await import(`${location.origin}/walker.js`);
  const { scene, animations, mixer, step } = await loadWalker(`${name}.glb`);
  const meshes = scene.getObjectsByProperty('isSkinnedMesh', true).filter((node) => node instanceof THREE.SkinnedMesh);
  const vertices = () => {
    scene.updateMatrixWorld(true);
    const sockets = ['HeadSocket', 'WeaponSocket'].flatMap(
      (socket) => scene.getObjectByName(socket)?.getWorldPosition(new THREE.Vector3()).toArray() ?? [],
    );
    const skinned = meshes.flatMap((mesh) =>
      Array.from({ length: mesh.geometry.attributes.position.count }, (_, index) =>
        mesh.localToWorld(mesh.getVertexPosition(index, new THREE.Vector3())).toArray(),
      ).flat(),
    );
    return skinned.concat(sockets);
  };
  for (let i = 0; i < 10; i++) step(seconds / 10);
  const walk = vertices();
  mixer.stopAllAction().clipAction(animations.filter((clip) => clip.name === 'idle')[0]).play();
  mixer.update(0);
  scene.quaternion.identity();
  const { map, normalMap, roughnessMap } = meshes[0].material;
  /** @type {import('three').Bone[]} */
  const bones = meshes[0].skeleton.bones;
  return JSON.stringify({
    bones: Object.fromEntries(bones.map(({ name, parent }) => [name, parent instanceof THREE.Bone ? parent.name : null])),
    clips: Object.fromEntries(animations.map((clip) => [clip.name, clip.duration])),
    maps: { colour: map?.image.width, normal: normalMap?.image.width, roughness: roughnessMap?.image.width },
    idle: vertices(),
    walk,
  });
}

/**
 * Opens the example on a creature and waits until it has drawn. The files come from the folder, with no server.
 * @param {import('playwright-core').Browser} browser
 * @param {string} name
 * @param {{ width: number, height: number }} viewport
 */
async function open(browser, name, viewport) {
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(120000);
  page.on('pageerror', (error) => {
    throw error;
  });
  await page.route('**', (route) =>
    route.fulfill({ path: join(folder, new URL(route.request().url()).pathname.replace('/creature.', `/${name}.`)) }),
  );
  await page.goto('http://localhost/index.html');
  await page.waitForSelector('canvas');
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  // Drawing without a graphics card is slow, and two frames are enough.
  await page.evaluate(() => void (window.requestAnimationFrame = () => 0));
  return page;
}

const request = JSON.parse(readFileSync(join(folder, 'request.json'), 'utf8'));
const browser = await startBrowser();
try {
  const page = await open(browser, request[0].name, { width: 160, height: 120 });
  for (const asked of request) {
    writeFileSync(join(folder, `${asked.name}.reading.json`), await page.evaluate(read, asked));
    if (asked.picture) await (await open(browser, asked.name, { width: 800, height: 600 })).screenshot({ path: asked.picture });
  }
} finally {
  await browser.close();
}
