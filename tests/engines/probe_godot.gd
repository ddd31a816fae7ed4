# Runs inside Godot; check.py says what it reads and writes.
extends SceneTree

func _initialize():
	var file := File.new()
	file.open("res://request.json", File.READ)
	var request: Array = parse_json(file.get_as_text())
	file.close()
	VisualServer.render_loop_enabled = false
	yield(self, "idle_frame")
	for asked in request:
		var main: Node = load("res://main.tscn").instance()
		var walker: Spatial = main.get_node("Walker")
		walker.creature = "res://" + asked.name
		root.add_child(main)
		file.open("res://%s.reading.json" % asked.name, File.WRITE)
		file.store_string(to_json(read(walker, asked.seconds)))
		file.close()
		if asked.picture:
			yield(self, "idle_frame")
			VisualServer.force_draw()
			var picture := root.get_texture().get_data()
			picture.flip_y()
			picture.save_png(asked.picture)
		main.free()
	quit()

func read(walker: Spatial, seconds: float) -> Dictionary:
	var player: AnimationPlayer = walker.find_node("AnimationPlayer", true, false)
	var skeleton: Skeleton = walker.find_node("Skeleton", true, false)
	var reading := {"bones": {}, "clips": {}, "maps": {}}
	for bone in skeleton.get_bone_count():
		var parent := skeleton.get_bone_parent(bone)
		reading.bones[skeleton.get_bone_name(bone)] = skeleton.get_bone_name(parent) if parent >= 0 else null
	for clip in player.get_animation_list():
		reading.clips[clip] = player.get_animation(clip).length
	var material: SpatialMaterial = skeleton.get_node("skin").mesh.surface_get_material(0)
	var maps := {"colour": material.albedo_texture, "roughness": material.roughness_texture,
			"normal": material.normal_texture if material.normal_enabled else null}
	for map in maps:
		reading.maps[map] = maps[map].get_width() if maps[map] else 0

	for _step in 10:
		walker._process(seconds / 10)
		player.advance(seconds / 10)
	reading.walk = vertices(skeleton)
	var reached := player.current_animation_position
	player.play("idle")
	player.seek(0, true)
	var arrived := walker.transform
	walker.transform = Transform()
	reading.idle = vertices(skeleton)
	walker.transform = arrived
	player.play("walk")
	player.seek(reached, true)
	return reading

# Godot skins on the graphics card, so this does the same sum with the engine's own arrays and matrices.
func vertices(skeleton: Skeleton) -> Array:
	var points := []
	for node in skeleton.get_children():
		if not node is MeshInstance:
			continue
		var matrices := []
		for bind in node.skin.get_bind_count():
			var name: String = node.skin.get_bind_name(bind)
			var bone: int = skeleton.find_bone(name) if name else node.skin.get_bind_bone(bind)
			matrices.append(node.global_transform * skeleton.get_bone_global_pose(bone) * node.skin.get_bind_pose(bind))
		var arrays: Array = node.mesh.surface_get_arrays(0)
		var rest = arrays[Mesh.ARRAY_VERTEX]
		var bones = arrays[Mesh.ARRAY_BONES]
		var weights = arrays[Mesh.ARRAY_WEIGHTS]
		for vertex in rest.size():
			var point := Vector3()
			for slot in range(4 * vertex, 4 * vertex + 4):
				point += matrices[bones[slot]].xform(rest[vertex]) * weights[slot]
			points.append(point)
	for bone in skeleton.get_bone_count():
		if skeleton.get_bone_name(bone).ends_with("_socket"):
			points.append(skeleton.global_transform.xform(skeleton.get_bone_global_pose(bone).origin))
	var flat := []
	for point in points:
		for axis in 3:
			flat.append(point[axis])
	return flat
