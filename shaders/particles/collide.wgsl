// Keeps particles out of colliders. `ColliderParams` and `PlacementParams` are in `layout.rs`.

@group(0) @binding(32) var colliders: texture_2d<u32>;
@group(0) @binding(33) var placements: texture_2d<u32>;
// The eight corners of each cell of each mesh's distance field, in 16 bits each.
@group(0) @binding(34) var fields: texture_2d<u32>;

// The share of the speed into a surface that gas turns along it.
const FAN = 0.6;

// A difference of two places in fixed point, which is exact wherever in the world they are.
fn metres_between(start: vec3u, end: vec3u) -> vec3f {
    return vec3f(bitcast<vec3i>(end - start)) / UNITS_A_METRE;
}

// The way out of a mesh's skin in xyz, and the distance to it in w.
fn to_mesh(solid: ColliderParams, place: vec3f) -> vec4f {
    let in_cells = (place - solid.origin) / solid.cell_size;
    let inside = clamp(in_cells, vec3f(0.0), solid.size);
    let cell = min(floor(inside), solid.size - 1.0);
    let along = inside - cell;
    let words = entry(fields, solid.first_cell + u32(i32(cell.x + solid.size.x * (cell.y + solid.size.y * cell.z))));
    let back = vec4f(vec4i((words.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu))) / UNITS_A_CELL;
    let front = vec4f(vec4i((words.zzww >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu))) / UNITS_A_CELL;
    let square = mix(back, front, along.z);
    let edge = mix(square.xy, square.zw, along.y);
    let rises = square.zw - square.xy;
    let deepens = mix((front - back).xy, (front - back).zw, along.y);
    let slope = vec3f(edge.y - edge.x, mix(rises.x, rises.y, along.x), mix(deepens.x, deepens.y, along.x));
    let away = direction_of(slope) * mix(edge.x, edge.y, along.x) + (in_cells - inside);
    let distance = length(vec2f(mix(edge.x, edge.y, along.x), length(in_cells - inside)));
    return vec4f(direction_of(away), (distance - SKIN) * solid.cell_size);
}

// The same for a plane, or a box that is grown by a radius.
fn to_convex(solid: ColliderParams, place: vec3f) -> vec4f {
    let beyond = abs(place) - solid.size;
    let most = max(beyond.x, max(beyond.y, beyond.z));
    let outside = max(beyond, vec3f(0.0));
    let way = select(outside, vec3f(beyond == vec3f(most)), most <= 0.0);
    let to_box = vec4f(direction_of(select(way, -way, place < vec3f(0.0))), length(outside) + min(most, 0.0) - solid.radius);
    return select(to_box, vec4f(0.0, 1.0, 0.0, place.y), solid.kind == KIND_PLANE);
}

struct Hit {
    normal: vec3f,
    // Of the way; above 1 for none.
    share: f32,
    // What puts the start `gap` clear of the solid.
    push: vec3f,
}

// Where the line from `start` along `way` comes within `gap` of a solid.
fn hit_on(solid: ColliderParams, start: vec3f, way: vec3f, gap: f32) -> Hit {
    let span = length(way);
    let is_mesh = NEAR_MESHES && solid.kind == KIND_MESH;
    var hit = Hit(vec3f(0.0), 0.0, vec3f(0.0));
    for (var tries = 0u; tries < select(CONVEX_TRIES, MESH_TRIES, is_mesh); tries++) {
        var near: vec4f;
        if is_mesh {
            near = to_mesh(solid, start + way * hit.share);
        } else {
            near = to_convex(solid, start + way * hit.share);
        }
        let clear = near.w - gap;
        let approach = -dot(way, near.xyz);
        let is_approaching = approach > 0.002 * span;
        hit.normal = near.xyz;
        hit.push = select(hit.push, near.xyz * max(-clear, 0.0), tries == 0u);
        if is_approaching && clear < 0.01 * approach {
            break;
        }
        // All of a convex solid lies behind the plane that touches it here. A mesh may come close
        // anywhere, but no stride below its skin can cross it.
        let to_plane = select(2.0, clear / max(approach, 1e-20), is_approaching);
        let stride = min(max(clear, 0.8 * solid.cell_size) / max(span, 1e-20), to_plane);
        hit.share += select(to_plane, stride, is_mesh);
        if hit.share > 1.0 {
            break;
        }
    }
    return hit;
}

// The first hit among a fire's colliders, and how far that collider has moved in the tick.
struct FirstHit {
    hit: Hit,
    travel: vec3f,
}

// The first collider from `start` on whose bound a step can reach, or the end of the fire's list.
fn next_near(f: Flight, ring: RingParams, start: u32, reach: f32) -> u32 {
    let end = ring.first_collider + ring.colliders;
    var index = start;
    loop {
        let bound = entry(colliders, COLLIDER_TEXELS * min(index, end - 1u));
        let offset = metres_between(bound.xyz, f.origin) + f.place;
        let radius = bitcast<f32>(bound.w) + reach;
        let is_near = dot(offset, offset) <= radius * radius;
        index += u32(!is_near);
        if is_near || index >= end {
            break;
        }
    }
    return min(index, end);
}

// `moving` is the share of the tick in which colliders still move. The loops test at their ends,
// since a software driver runs through a body even when no thread enters it.
fn first_hit(f: Flight, ring: RingParams, way: vec3f, moving: f32) -> FirstHit {
    var first = FirstHit(Hit(vec3f(0.0), 2.0, vec3f(0.0)), vec3f(0.0));
    let reach = length(way) + f.gap;
    let end = ring.first_collider + ring.colliders;
    var index = next_near(f, ring, ring.first_collider, reach);
    if index == end {
        return first;
    }
    loop {
        let solid = load_collider(colliders, index);
        let now = load_placement(placements, min(solid.first_placement + ring.early + f.ago, solid.last_placement));
        if now.exists != 0u {
            // Seen from the collider as it is at the end of the tick.
            let travel = now.travel * moving;
            let start = metres_between(vec3u(now.x, now.y, now.z), f.origin) + f.place + travel;
            let unturn = now.rotation * vec4f(-1.0, -1.0, -1.0, 1.0);
            let hit = hit_on(solid, rotate(unturn, start), rotate(unturn, way - travel), f.gap);
            first.hit.push += rotate(now.rotation, hit.push);
            if hit.share < first.hit.share {
                first = FirstHit(Hit(rotate(now.rotation, hit.normal), hit.share, first.hit.push), travel);
            }
        }
        continuing {
            index = next_near(f, ring, index + 1u, reach);
            break if index == end;
        }
    }
    return first;
}

// Gas that strikes a surface leaves along it, the way that it was already leaning.
fn slide(velocity: vec3f, normal: vec3f, gained: vec3f) -> vec3f {
    let into = max(-dot(velocity, normal), 0.0);
    let along = velocity + normal * into;
    // Weight on a floor is no blow, or whatever lies there would skate away.
    let blow = max(into - max(normal.y, 0.0) * max(-dot(gained, normal), 0.0), 0.0);
    return along * (1.0 - 0.5 * FAN * blow / max(length(velocity), 1e-9)) + direction_of(along) * (FAN * blow);
}

// `gained` is left out of what rebounds, so that no bounce is higher than the last.
fn rebound_from(velocity: vec3f, normal: vec3f, gained: vec3f, kept: f32) -> vec3f {
    let leaving = reflect(velocity - gained, normal) * kept + gained;
    return leaving + normal * max(-dot(leaving, normal), 0.0);
}

// Takes `flight` through its step.
fn among_colliders(flight: Flight, ring: RingParams) -> Flight {
    var f = flight;
    var left = f.seconds;
    for (var hits = 0u; hits < MOST_HITS; hits++) {
        let way = f.velocity * left;
        let first = first_hit(f, ring, way, select(0.0, f.seconds / layer.tick_seconds, hits == 0u));
        let hit = first.hit;
        f.place += hit.push;
        f.is_changed |= any(hit.push != vec3f(0.0));
        if hit.share > 1.0 {
            f.place += way;
            break;
        }
        let carried = first.travel / f.seconds;
        f.place += first.travel + (way - first.travel) * hit.share;
        f.is_changed = true;
        f.has_hit = true;
        if COLLIDE == COLLIDE_DIE {
            break;
        } else if COLLIDE == COLLIDE_BOUNCE {
            // It flies for a whole step from here, since frames between ticks look back along it.
            f.velocity = rebound_from(f.velocity - carried, hit.normal, f.gained, f.kept);
        } else {
            f.velocity = slide(f.velocity - carried, hit.normal, f.gained);
            left *= 1.0 - hit.share;
        }
        f.carried += carried;
    }
    return f;
}
