extends Spatial

export var creature := "res://creature"
var walk: Dictionary
var time := 0.0

func _ready():
	var body: Spatial = load(creature + ".glb").instance()
	add_child(body)
	# Godot 3 drops a clip's extras, so its facts come from the manifest.
	var file := File.new()
	file.open(creature + ".manifest.json", File.READ)
	walk = parse_json(file.get_as_text()).clips.walk
	var player: AnimationPlayer = body.get_node("AnimationPlayer")
	player.get_animation("walk").loop = walk.loop
	player.play("walk")

func _process(seconds):
	transform = (transform * place_at(time).inverse() * place_at(time + seconds)).orthonormalized()
	time = fmod(time + seconds, walk.seconds)

# Where the clip has taken the creature, if it is played again and again. A steady gait has a speed along +Z; a hop, a
# sidle or a take-off has travel; and a clip that steps round has a turn.
func place_at(seconds: float) -> Transform:
	if seconds > walk.seconds:
		return place_at(walk.seconds) * place_at(0).inverse() * place_at(seconds - walk.seconds)
	var origin := Vector3(0, 0, walk.get("speed", 0) * seconds)
	if walk.has("travel"):
		origin = Vector3(read(walk.travel, seconds, 1), read(walk.travel, seconds, 2), read(walk.travel, seconds, 3))
	var degrees := read(walk.turn, seconds, 1) if walk.has("turn") else 0.0
	return Transform(Basis(Vector3.UP, deg2rad(degrees)), origin)

# A column of rows that start with their time, joined by straight lines.
func read(rows: Array, seconds: float, column: int) -> float:
	var next := 1
	while next < rows.size() - 1 and rows[next][0] < seconds:
		next += 1
	var share := clamp(inverse_lerp(rows[next - 1][0], rows[next][0], seconds), 0, 1)
	return lerp(rows[next - 1][column], rows[next][column], share)
