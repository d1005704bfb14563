// $MARK. Plays a sheet on a sprite that shows its first cell.
shader_type canvas_item;
render_mode blend_premul_alpha;

uniform sampler2D motion;
// Plays by the engine's clock. Without it, animate `seconds`.
uniform bool autoplay = true;
uniform float seconds = 0.0;
// Moves each cell along the motion vectors as it fades into the next.
uniform bool blend_cells = $BLENDS;

vec2 in_sheet(float cell, vec2 place) {
	vec2 grid = $GRID;
	float row = floor((cell + 0.5) / grid.x);
	return (vec2(cell - row * grid.x, row) + clamp(place, vec2(0.0), vec2(1.0))) / grid;
}

// 128 is at rest, and the result is a share of a cell.
vec2 decode_motion(vec4 texel) {
	return (texel.rg * 255.0 - vec2(128.0)) / 127.0 * $MOTION_SCALE;
}

vec4 premultiplied(vec4 texel) {
	return $PREMULTIPLIED ? texel : vec4(texel.rgb * texel.a, texel.a);
}

varying vec4 tint;

void vertex() {
	tint = vec4(COLOR.rgb * COLOR.a, COLOR.a);
}

void fragment() {
	vec2 grid = $GRID;
	float cells = grid.x * grid.y;
	float now = autoplay ? TIME + seconds : seconds;
	if (autoplay || $LOOPS) {
		now = mod(now, $SECONDS);
	}
	float played = cells * $SHARE;
	float cell = min(floor(played), cells - 1.0);
	float next = cell + 1.5 < cells ? cell + 1.0 : ($LOOPS ? 0.0 : cell);
	float part = blend_cells && next != cell ? played - cell : 0.0;

	vec2 place = UV * grid;
	vec2 leaving = decode_motion(texture(motion, in_sheet(cell, place)));
	vec2 arriving = decode_motion(texture(motion, in_sheet(next, place)));
	vec4 before = texture(TEXTURE, in_sheet(cell, place - part * leaving));
	vec4 after = texture(TEXTURE, in_sheet(next, place + (1.0 - part) * arriving));
	COLOR = mix(premultiplied(before), premultiplied(after), part) * tint;
}
