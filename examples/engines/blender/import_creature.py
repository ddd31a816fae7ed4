"""Usage: blender --python import_creature.py -- FILE.glb CLIP"""
import sys
from typing import Any

import bpy
import numpy

# Blender 3.4's importer uses a name that NumPy 1.24, as in Debian 12, has dropped.
setattr(numpy, "bool", bool)


def import_creature(path: str, clip: str) -> Any:
    bpy.context.scene.render.fps = 30  # before the import, which turns seconds into frames
    bpy.ops.import_scene.gltf(filepath=path)
    armature = next(one for one in bpy.context.selected_objects if one.type == "ARMATURE")
    play(armature, clip)
    return armature


def play(armature: Any, clip: str) -> None:
    action = armature.animation_data.nla_tracks[clip].strips[0].action
    armature.animation_data.action = action
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = (round(end) for end in action.frame_range)


if __name__ == "__main__":
    import_creature(*sys.argv[sys.argv.index("--") + 1:])
