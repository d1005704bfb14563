//! The picture, and what the pointer does in it.

use egui::{
    Align2, Color32, CursorIcon, Key, PointerButton, Pos2, Rect, Response, Sense, Stroke,
    TextureId, Ui, Vec2, emath::GuiRounding, pos2, vec2,
};
use glam::DVec2;
use pyrelight::{Show, grid::Cell};

use super::{
    controls::tag,
    handles::{self, gizmo::Projection},
    theme::ACCENT,
    toolbar,
};
use crate::viewer::{
    editor::{Editor, Tool, VIEWS},
    playback::orbit,
};

/// Radians for each point that the pointer moves.
const TURN: f64 = 0.006;
/// How near the pointer must be to a fire's base, in points.
const GRAB_RADIUS: f32 = 12.0;
/// Rings would hide small flames, so they show only this near the pointer.
const HOVER_RADIUS: f32 = 70.0;

pub struct Viewport {
    pub rect: Rect,
    /// In pixels.
    pub size: [u32; 2],
    /// The fire being dragged, and the offset from the pointer to its base.
    held: Option<(usize, Vec2)>,
    /// Where the view is split, as a share of its width.
    split: f32,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { rect: Rect::ZERO, size: [1, 1], held: None, split: 0.5 }
    }
}

impl Viewport {
    /// Takes the room that the panels have left.
    pub fn measure(&mut self, ui: &Ui) {
        // On whole pixels, or the picture would be resampled.
        let pixels_per_point = ui.pixels_per_point();
        self.rect = ui.available_rect_before_wrap().round_to_pixels(pixels_per_point);
        self.size =
            [0, 1].map(|axis| (self.rect.size()[axis] * pixels_per_point).round().max(1.0) as u32);
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, reference: TextureId) {
        let pixels_per_point = ui.pixels_per_point();
        let response = ui.allocate_rect(self.rect, Sense::CLICK | Sense::DRAG);
        if editor.playback.reference().is_some() {
            self.wipe(ui, reference);
        }
        if let Some((_, name)) =
            VIEWS.iter().find(|&&(show, _)| show == editor.show && show != Show::Fire)
        {
            tag(ui, self.rect.left_top() + vec2(10.0, 8.0), Align2::LEFT_TOP, name);
        }

        let projection =
            Projection::new(editor.playback.world(), self.rect, self.size, pixels_per_point);
        let is_on_fire = self.fires(ui, editor, &response, &projection);
        if self.held.is_none() {
            self.move_camera(ui, editor, &response);
        }
        if let Some(pointer) =
            response.interact_pointer_pos().filter(|_| response.clicked() && !is_on_fire)
        {
            (editor.fire, editor.solid) = (None, None);
            projection.ground(pointer).into_iter().for_each(|ground| click(editor, ground));
        }
        if editor.shows_panels {
            // The camera may just have moved, and the picture will follow it.
            let world = editor.playback.world();
            let projection = Projection::new(world, self.rect, self.size, pixels_per_point);
            handles::show(ui, editor, &projection);
            toolbar::show(ui, editor, self.rect);
        }
        if editor.prompt.is_none() && !ui.egui_wants_keyboard_input() {
            walk(ui, editor);
            if ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::F)) {
                let [x, _, z] = editor.playback.world().viewpoint().target;
                match response
                    .hover_pos()
                    .map_or(Some([x, 0.0, z]), |pointer| projection.ground(pointer))
                {
                    Some(ground) => editor.place_fire(ground),
                    None => editor.notify("Point at the ground to place a fire."),
                }
            }
        }
    }

    /// Covers the left of the picture with the same at full detail.
    fn wipe(&mut self, ui: &mut Ui, reference: TextureId) {
        let x = self.rect.left() + self.split * self.rect.width();
        let part = Rect::from_min_max(Pos2::ZERO, pos2(self.split, 1.0));
        ui.painter().image(reference, self.rect.with_max_x(x), part, Color32::WHITE);
        ui.painter().vline(x, self.rect.y_range(), Stroke::new(1.0, Color32::from_white_alpha(90)));
        tag(ui, pos2(x - 10.0, self.rect.top() + 8.0), Align2::RIGHT_TOP, "full");
        tag(ui, pos2(x + 10.0, self.rect.top() + 8.0), Align2::LEFT_TOP, "thinned");
        let grip = Rect::from_x_y_ranges(x - 5.0..=x + 5.0, self.rect.y_range());
        let grip = ui
            .interact(grip, ui.scope_id().with("split"), Sense::DRAG)
            .on_hover_cursor(CursorIcon::ResizeHorizontal);
        self.split =
            (self.split + grip.drag_delta().x / self.rect.width().max(1.0)).clamp(0.02, 0.98);
    }

    /// Selects and drags fires by the rings at their bases. Says whether the pointer is on one.
    fn fires(
        &mut self,
        ui: &Ui,
        editor: &mut Editor,
        response: &Response,
        projection: &Projection,
    ) -> bool {
        if !response.dragged() {
            self.held = None;
        }
        let origin =
            ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started());
        let pointer = origin.or(response.hover_pos()).or(response.interact_pointer_pos());
        if pointer.is_none() && editor.fire.is_none() {
            return false;
        }
        let places = editor.playback.fire_positions();
        let bases: Vec<_> = places
            .iter()
            .enumerate()
            .filter_map(|(index, &place)| Some((index, projection.point(place)?)))
            .collect();
        let distance = |base: Pos2| pointer.map_or(f32::INFINITY, |pointer| pointer.distance(base));
        let near = bases.iter().filter(|(_, base)| distance(*base) <= GRAB_RADIUS);
        let nearest = near.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1))).copied();

        if let Some(((index, base), pointer)) = nearest.zip(pointer) {
            ui.set_cursor_icon(CursorIcon::Grab);
            if response.drag_started_by(PointerButton::Primary) {
                self.held = Some((index, base - pointer));
            }
            if self.held.is_some_and(|held| held.0 == index) || response.clicked() {
                editor.select_fire(index);
            }
        }
        if let Some(((index, offset), pointer)) = self.held.zip(response.interact_pointer_pos())
            && let Some(&place) = places.get(index)
            && (response.drag_started() || response.drag_delta() != Vec2::ZERO)
        {
            let is_vertical = ui.input(|input| input.modifiers.command);
            if let Some(by) = orbit::drag(
                &projection.camera,
                place,
                projection.pixel(pointer + offset),
                orbit::free_axes(is_vertical),
            ) {
                editor.edit(|document| document.move_fire(index, by.into()));
            }
        }

        let painter = ui.painter_at(self.rect);
        for &(index, base) in bases.iter().filter(|_| editor.shows_panels) {
            let color = match () {
                () if editor.fire == Some(index) => ACCENT,
                () if nearest.is_some_and(|nearest| nearest.0 == index) => Color32::WHITE,
                () if distance(base) <= HOVER_RADIUS => Color32::from_white_alpha(110),
                () => continue,
            };
            painter.circle_stroke(base, 6.0, Stroke::new(3.5, Color32::from_black_alpha(110)));
            painter.circle_stroke(base, 7.0, Stroke::new(1.5, color));
        }
        nearest.is_some()
    }

    fn move_camera(&self, ui: &Ui, editor: &mut Editor, response: &Response) {
        let (is_shifted, scroll, pinch) = ui.input(|input| match response.hovered() {
            true => (input.modifiers.shift, input.smooth_scroll_delta(), input.zoom_delta()),
            false => (input.modifiers.shift, Vec2::ZERO, 1.0),
        });
        let (mut turn, mut pan, mut zoom) = (Vec2::ZERO, Vec2::ZERO, f64::from(pinch));
        *(if response.dragged_by(PointerButton::Primary) && !is_shifted {
            &mut turn
        } else {
            &mut pan
        }) += response.drag_delta();
        if is_shifted {
            pan += scroll;
        } else {
            turn.x += scroll.x;
            zoom *= (0.003 * f64::from(scroll.y)).exp();
        }
        if turn != Vec2::ZERO || pan != Vec2::ZERO || zoom != 1.0 {
            let pan = pan / self.rect.height().max(1.0);
            editor.playback.move_camera(|view| {
                if turn != Vec2::ZERO {
                    orbit::turn(view, -TURN * f64::from(turn.x), TURN * f64::from(turn.y));
                }
                orbit::pan(view, pan.x.into(), pan.y.into());
                orbit::zoom(view, zoom);
            });
        }
    }
}

fn click(editor: &mut Editor, [x, _, z]: [f64; 3]) {
    let cell = Cell::new(x.round() as i32, z.round() as i32);
    if editor.tool == Tool::Ignite { editor.ignite(cell) } else { command_squad(editor, cell) }
}

/// Takes over the squad whose leader stands on `cell`, or else sends the present one there.
fn command_squad(editor: &mut Editor, cell: Cell) {
    let Some(crowd) = editor.playback.world().crowd().filter(|crowd| crowd.squads().len() > 0)
    else {
        return;
    };
    let present = editor.squad.min(crowd.squads().len() - 1);
    let other = crowd.squads().position(|squad| {
        squad.index() != present && crowd.leader(squad).is_some_and(|leader| leader.cell == cell)
    });
    editor.squad = other.unwrap_or(present);
    match other {
        Some(squad) => editor.notify(format!("You lead squad {squad}.")),
        None => {
            let outcome = editor.playback.send_leader(present, cell);
            editor.report(outcome);
        }
    }
}

/// Walks the leader a cell at a time, in the directions of the screen.
fn walk(ui: &Ui, editor: &mut Editor) {
    let held = |keys: [Key; 2]| {
        ui.input(|input| {
            let is_event = |key| input.events.iter().any(|event| matches!(event, egui::Event::Key { key: pressed, pressed: true, modifiers, .. } if *pressed == key && modifiers.is_none()));
            let is_held = keys.into_iter().any(|key| is_event(key) || (input.key_down(key) && input.modifiers.is_none()));
            f64::from(u8::from(is_held))
        })
    };
    let rightward = held([Key::ArrowRight, Key::D]) - held([Key::ArrowLeft, Key::A]);
    let upward = held([Key::ArrowUp, Key::W]) - held([Key::ArrowDown, Key::S]);
    let world = editor.playback.world();
    let Some((crowd, squad)) =
        world.crowd().and_then(|crowd| Some((crowd, crowd.squads().nth(editor.squad)?)))
    else {
        return;
    };
    let right = orbit::right(&world.viewpoint());
    let way = rightward * DVec2::new(right.x, right.z) + upward * DVec2::new(right.z, -right.x);
    let step = (1.3 * way.normalize_or_zero()).round().as_ivec2();
    let Some(leader) = crowd.leader(squad) else { return };
    let Cell { x, y } = leader.cell;
    // A leader holds a cell from the start of its step, so one tap would walk two.
    let is_arriving = (leader.position[0] - x as f32).hypot(leader.position[1] - y as f32) < 0.45;
    let mut goals = [[step.x, step.y], [step.x, 0], [0, step.y]]
        .into_iter()
        .map(|[dx, dy]| Cell::new(x + dx, y + dy));
    if let Some(goal) = goals.find(|&goal| {
        is_arriving && goal != leader.cell && crowd.grid().can_step(leader.cell, goal)
    }) {
        let outcome = editor.playback.send_leader(editor.squad, goal);
        editor.report(outcome);
    }
}
