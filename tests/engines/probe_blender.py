"""Runs inside Blender; check.py says what it reads and writes."""
import json
import math
import sys
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

FOLDER = Path(sys.argv[-1])
sys.path.append(str(FOLDER))
from import_creature import import_creature, play  # noqa: E402


def vertices(armature: Any, seconds: float) -> list[float]:
    share, frame = math.modf(seconds * bpy.context.scene.render.fps)
    bpy.context.scene.frame_set(int(frame), subframe=share)
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [one.evaluated_get(graph) for one in armature.children if one.type == "MESH"]
    points = [mesh.matrix_world @ vertex.co for mesh in meshes for vertex in mesh.data.vertices]
    points += [armature.matrix_world @ bone.head for bone in armature.pose.bones if bone.name.endswith("Socket")]
    return [value for x, y, z in points for value in (x, z, -y)]


def side_of_image(socket: Any) -> int:
    """Of the first image that feeds this input; 0 if none does."""
    for link in socket.links:
        node = link.from_node
        return int(node.image.size[0]) if node.type == "TEX_IMAGE" else max(map(side_of_image, node.inputs), default=0)
    return 0


def render(path: str) -> None:
    scene = bpy.context.scene
    skin = bpy.data.objects["skin"]
    middle = sum((Vector(corner) for corner in skin.bound_box), Vector()) / 8
    away = Vector((0.95, -1.15, 0.2)) * skin.dimensions.length * 1.3
    bpy.ops.object.camera_add(location=middle + away, rotation=away.to_track_quat("Z", "Y").to_euler())
    scene.camera = bpy.context.object
    bpy.ops.object.light_add(type="SUN", rotation=(0.8, 0, 0.3))
    bpy.context.object.data.energy = 3
    bpy.ops.mesh.primitive_plane_add(size=200)
    scene.world = bpy.data.worlds.new("sky")
    scene.world.color = (0.3, 0.33, 0.38)
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 12, False
    scene.render.resolution_x, scene.render.resolution_y, scene.render.filepath = 800, 600, path
    bpy.ops.render.render(write_still=True)


for asked in json.loads((FOLDER / "request.json").read_text()):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    armature = import_creature(str(FOLDER / f"{asked['name']}.glb"), "idle")
    inputs = bpy.data.objects["skin"].active_material.node_tree.nodes["Principled BSDF"].inputs
    reading = {
        "bones": {bone.name: bone.parent and bone.parent.name for bone in armature.data.bones},
        "clips": {track.name: track.strips[0].action.frame_range[1] / bpy.context.scene.render.fps
                  for track in armature.animation_data.nla_tracks},
        "maps": {name: side_of_image(inputs[label])
                 for name, label in (("colour", "Base Color"), ("normal", "Normal"), ("roughness", "Roughness"))},
        "idle": vertices(armature, 0),
    }
    play(armature, "walk")
    reading["walk"] = vertices(armature, asked["seconds"])
    (FOLDER / f"{asked['name']}.reading.json").write_text(json.dumps(reading))
    if asked["picture"]:
        render(asked["picture"])
