// Matt boxes under point lights.

const PI = 3.1415927;
const ALBEDO = vec3f(0.5, 0.47, 0.42);
const AMBIENT = vec3f(0.008, 0.012, 0.03);

struct Lamp {
    place: vec3f,
    radius: f32,
    intensity: vec3f,
}

struct Scene {
    to_clip: mat4x4f,
    lamps: array<Lamp, 4>,
    boxes: array<mat4x4f, 24>,
}

@group(0) @binding(0) var<uniform> scene: Scene;

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) place: vec3f,
    @location(1) normal: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Point {
    let face = index / 6u;
    let axis = vec3f(vec3u(face % 3u) == vec3u(0u, 1u, 2u));
    let normal = select(axis, -axis, face >= 3u);
    let corner = array(0u, 1u, 2u, 2u, 1u, 3u)[index % 6u];
    let across = vec2f(vec2u(corner & 1u, corner >> 1u)) - 0.5;
    let local = 0.5 * normal + across.x * axis.yzx + across.y * axis.zxy;
    let place = scene.boxes[instance] * vec4f(local, 1.0);
    return Point(scene.to_clip * place, place.xyz, (scene.boxes[instance] * vec4f(normal, 0.0)).xyz);
}

@fragment
fn fragment(point: Point) -> @location(0) vec4f {
    var light = AMBIENT;
    for (var index = 0u; index < 4u; index++) {
        let lamp = scene.lamps[index];
        let to_lamp = lamp.place - point.place;
        // The radius keeps the light finite close to the flame.
        let squared = dot(to_lamp, to_lamp) + lamp.radius * lamp.radius + 1e-6;
        let facing = max(dot(normalize(point.normal), to_lamp), 0.0) * inverseSqrt(squared);
        light += lamp.intensity * facing / (PI * squared);
    }
    return vec4f(ALBEDO * light, 1.0);
}
