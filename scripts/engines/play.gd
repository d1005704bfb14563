# Plays each sheet that shots.json lists, and saves what the window shows.
extends SceneTree


func _initialize():
	for shot in read_json("shots.json"):
		var sidecar = read_json(shot.sheet + ".json")
		var sprite = with_frames(shot, sidecar) if shot.player == "frames" else with_shader(shot, sidecar)
		VisualServer.set_default_clear_color(Color8(shot.background[0], shot.background[1], shot.background[2]))
		root.add_child(sprite)
		for _frame in 3:
			yield(self, "idle_frame")
		var picture = root.get_texture().get_data()
		picture.flip_y()
		picture.convert(Image.FORMAT_RGB8)
		picture.save_png("res://partial.png")
		Directory.new().rename("res://partial.png", "res://" + shot["name"] + ".png")
		sprite.free()
	quit()


func read_json(file_name):
	var file = File.new()
	file.open("res://" + file_name, File.READ)
	return parse_json(file.get_as_text())


func with_frames(shot, sidecar):
	var sprite = AnimatedSprite.new()
	sprite.frames = load("res://" + shot.sheet + ".tres")
	sprite.centered = false
	sprite.frame = int(shot.seconds * sprite.frames.get_animation_speed("default"))
	if sidecar.meta.premultipliedAlpha:
		sprite.material = CanvasItemMaterial.new()
		sprite.material.blend_mode = CanvasItemMaterial.BLEND_MODE_PREMULT_ALPHA
	return sprite


func with_shader(shot, sidecar):
	var sprite = load("res://" + shot.sheet + ".tscn").instance()
	var frame = sidecar.frames.values()[0]
	sprite.position = Vector2(frame.pivot.x * frame.frame.w, frame.pivot.y * frame.frame.h).round()
	sprite.material.set_shader_param("autoplay", false)
	sprite.material.set_shader_param("seconds", shot.seconds)
	return sprite
