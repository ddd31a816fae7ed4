// Prints tests/data/mikktspace.json: an uneven patch, with the tangents that the reference MikkTSpace gives it.
import { generateTangents, ready } from 'three/addons/libs/mikktspace.module.js';

const SIDE = 6;

/** @param {ArrayLike<number>} values */
const rounded = (values) => Array.from(values, (value) => Number(value.toFixed(5)));

/** @param {number} index */
function vertexAt(index) {
  const x = (index % SIDE) + 0.3 * Math.sin(index * 7);
  const y = Math.floor(index / SIDE) + 0.3 * Math.cos(index * 5);
  const normal = [-Math.cos(x) * Math.cos(y), Math.sin(x) * Math.sin(y), 1];
  return {
    position: rounded([x, y, Math.sin(x) * Math.cos(y)]),
    normal: rounded(normal.map((part) => part / Math.hypot(...normal))),
    uv: rounded([0.2 + 0.1 * x + 0.004 * y * y, 0.8 - 0.1 * y + 0.006 * x * x]),
  };
}

const vertices = Array.from({ length: SIDE * SIDE }, (_, index) => vertexAt(index));
const corners = vertices
  .map((_, index) => index)
  .filter((index) => index % SIDE < SIDE - 1 && index < SIDE * (SIDE - 1))
  .flatMap((index) => [index, index + 1, index + SIDE + 1, index, index + SIDE + 1, index + SIDE]);

await ready;
const tangents = generateTangents(
  new Float32Array(corners.flatMap((index) => vertices[index].position)),
  new Float32Array(corners.flatMap((index) => vertices[index].normal)),
  // MikkTSpace takes v as rising upwards, and glTF as rising downwards.
  new Float32Array(corners.flatMap((index) => [vertices[index].uv[0], 1 - vertices[index].uv[1]])),
);
const lines = vertices.map((vertex, index) => {
  const start = 4 * corners.indexOf(index);
  return JSON.stringify({ ...vertex, tangent: rounded(tangents.slice(start, start + 4)) });
});
console.log(`{"corners":${JSON.stringify(corners)},\n"vertices":[\n${lines.join(',\n')}\n]}`);
