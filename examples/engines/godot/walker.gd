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
	translate(travelled(time + seconds) - travelled(time))
	time += seconds

# A steady gait has a speed along +Z, which Godot calls BACK. A hop or a sidle has travel.
func travelled(seconds: float) -> Vector3:
	if not walk.has("travel"):
		return Vector3.BACK * walk.speed * seconds
	var keys: Array = walk.travel
	var into_lap := fmod(seconds, walk.seconds)
	var next := 1
	while next < keys.size() - 1 and keys[next][0] < into_lap:
		next += 1
	var share := inverse_lerp(keys[next - 1][0], keys[next][0], into_lap)
	var laps := floor(seconds / walk.seconds)
	return place(keys[-1]) * laps + place(keys[next - 1]).linear_interpolate(place(keys[next]), share)

func place(key: Array) -> Vector3:
	return Vector3(key[1], key[2], key[3])
