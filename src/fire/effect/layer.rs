//! One population of particles: how they are born, how they move and how they look.

use std::sync::Arc;

use super::{
    advection::{Advection, FLOW},
    attractor::{ATTRACTOR, Attractor},
    blend::Blend,
    collide::Collide,
    creep::Creep,
    flicker::{Flicker, Puff},
    flipbook::Flipbook,
    forces::{BOUNCE, BUOYANCY, DRAG, FORCE, MASS, PULL, RADIAL, TANGENTIAL},
    keys::{BIRTH, LOOK, MOTION, birth, key, keys, look, motion, shape},
    orbit::{ORBIT, Orbit},
    parent::{PARENT, Parent},
    shape::Shape,
    sheet::{SHEET, Sheet},
    soot::Soot,
    turbulence::{TURBULENCE, Turbulence},
    value::{Curve, Spread},
    wrinkles::Wrinkles,
};
use crate::{
    base::{
        bounds::Bounds,
        image::Image,
        limits::{MAX_BURST, MAX_LIFE, MAX_MAGNITUDE, MAX_RATE},
    },
    fire::flow::Flow,
};

keys! {
    /// One population of particles. Units are metres, seconds, kilograms, kelvin and degrees.
    ///
    /// The variance of `rate`, `burst`, `delay` and `duration` is drawn once for each emitter; every
    /// other variance once for each particle. A layer with a `parent` takes only their means.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Layer {
        /// Its name within the effect.
        name: String = "layer".into();

        keys:
        /// A layer that is not enabled emits nothing.
        enabled: bool = true, birth();
        /// Births a second. In a file that gives only `burst`, it is 0.
        rate: Spread<f32> = 100.0.into(),
            birth().within(Bounds::up_to(MAX_RATE)).unit("1/s").log_slider(1.0, 1e6);
        /// Births all at once, when the layer starts.
        burst: Spread<f32> = 0.0.into(),
            birth().within(Bounds::up_to(MAX_BURST)).log_slider(1.0, 1e6);
        /// From the emitter's start to the layer's.
        delay: Spread<f32> = 0.0.into(), birth().seconds();
        /// How long `rate` lasts, if not until the emitter stops.
        duration: Option<Spread<f32>> = None, birth().seconds();
        /// How long a particle lives. One that draws zero or less is never alive.
        life: Spread<f32> = 1.0.into(),
            birth().draw(12).within(Bounds::up_to(MAX_LIFE)).unit("s").log_slider(0.05, 10.0);
        /// The share of life lost at the rim of the shape, which narrows a flame towards its tip.
        taper: f32 = 0.0, birth().share();
        /// Varies life with the place and time of birth, which tears off tongues.
        flicker: Option<Flicker> = None, birth();
        /// Varies life with the time of birth alone, so that the whole flame swells and sinks.
        puff: Option<Puff> = None, birth();
        /// Starts at a point and spreads over the shape, upward fastest.
        creep: Option<Creep> = None, birth();
        /// Is born from the particles of another layer, which then decides `delay` and `duration`.
        parent: Option<Parent> = None, motion(PARENT).group(BIRTH);

        /// Where particles are born.
        shape: Shape = Shape::Point, shape();
        /// The direction that `shape`, `heading`, `pull`, `tangential` and `orbit` are laid round.
        axis: [f32; 3] = [0.0, 1.0, 0.0], shape().slider(-1.0, 1.0);
        /// Added to the place of birth.
        position: Spread<[f32; 3]> = Spread::default(), shape().draw(4).unit("m").slider(-2.0, 2.0);
        /// At birth.
        velocity: Spread<[f32; 3]> = Spread::default(),
            shape().draw(7).unit("m/s").slider(-10.0, 10.0);
        /// Added to the velocity along the shape's outward direction, or along `heading`.
        speed: Spread<f32> = 0.0.into(), shape().draw(11).unit("m/s").slider(-5.0, 20.0);
        /// An angle round the axis that replaces the outward direction, and starts an `orbit`.
        heading: Option<Spread<f32>> = None, shape().draw(10).degrees();
        /// The share of the emitter's velocity, or of its parent's, that a particle is born with.
        inherit: Spread<f32> = 0.0.into(),
            shape().draw(42).within(Bounds::new(-10.0, 10.0)).slider(0.0, 1.0);

        /// A constant force along the world's axes.
        force: Spread<[f32; 3]> = Spread::default(),
            motion(FORCE).draw(13).unit("N").slider(-20.0, 20.0);
        /// Divides `force`.
        mass: Spread<f32> = 1.0.into(),
            motion(MASS).draw(16).within(Bounds::new(1e-4, MAX_MAGNITUDE.into())).unit("kg")
                .log_slider(0.1, 10.0);
        /// Upward acceleration.
        buoyancy: Curve<f32> = 0.0.into(),
            motion(BUOYANCY).draw(21).unit("m/s²").slider(-10.0, 20.0);
        /// The rate at which velocity relaxes to the wind's.
        drag: Spread<f32> = 0.0.into(),
            motion(DRAG).draw(17).within(Bounds::up_to(1e3)).unit("1/s").slider(0.0, 10.0);
        /// Acceleration towards the axis, for each metre from it.
        pull: Spread<f32> = 0.0.into(),
            motion(PULL).draw(18).within(Bounds::up_to(1e3)).unit("1/s²").slider(0.0, 30.0);
        /// Acceleration away from the emitter.
        radial: Spread<f32> = 0.0.into(), motion(RADIAL).draw(19).unit("m/s²").slider(-20.0, 20.0);
        /// Acceleration round the axis.
        tangential: Spread<f32> = 0.0.into(),
            motion(TANGENTIAL).draw(20).unit("m/s²").slider(-20.0, 20.0);
        /// Pulls particles towards a point.
        attractor: Option<Attractor> = None, motion(ATTRACTOR);
        /// A solved flow of hot gas that carries the particles.
        flow: Option<Advection> = None, motion(FLOW);
        /// Swirls that carry the particles.
        turbulence: Option<Turbulence> = None, motion(TURBULENCE);
        /// The share of its speed that a particle keeps on hitting the ground, y = 0, or a collider.
        /// Without it, particles fall through the ground.
        bounce: Option<Spread<f32>> = None, motion(BOUNCE).draw(43).share();
        /// What particles do at a collider. By default they bounce if `bounce` is set, and else slide.
        collide: Collide = Collide::Auto, key().group(MOTION);
        /// Circles the axis in place of all other motion.
        orbit: Option<Orbit> = None, motion(ORBIT);

        /// The edge of a camera-facing square.
        size: Curve<f32> = 0.1.into(),
            look().draw(25).within(Bounds::LENGTH).unit("m").log_slider(0.002, 2.0);
        /// Linear RGB, which may exceed 1; display values if `display` is set. Under a sun, the
        /// albedo of smoke.
        color: Curve<[f32; 3]> = [1.0; 3].into(), look().draw(31).color().slider(0.0, 1.0);
        /// Multiplies all three channels of `color` alike, so that a variance keeps the hue.
        brightness: Spread<f32> = 1.0.into(), look().draw(52).within(Bounds::LIGHT).slider(0.0, 2.0);
        /// Strength at the particle's centre. `blend` says of what.
        alpha: Curve<f32> = 1.0.into(), look().draw(27).within(Bounds::LIGHT).log_slider(0.001, 2.0);
        /// Multiplies `color` by a black body's colour, and by (temperature / 1500 K)⁴.
        temperature: Option<Curve<f32>> = None,
            look().draw(29).within(Bounds::TEMPERATURE).unit("K").slider(600.0, 3000.0);
        /// Of a textured particle, clockwise on screen.
        rotation: Curve<f32> = 0.0.into(), look().draw(37).degrees();
        /// The stretch of its motion over which a particle is smeared. Its light stays the same.
        streak: Spread<f32> = 0.0.into(),
            look().draw(44).within(Bounds::up_to(10.0)).unit("s").slider(0.0, 0.1);
        /// The share of its own fire's light that a particle reflects. Under a sun, smoke is lit
        /// by fires without it.
        glow: Spread<f32> = 0.0.into(), look().draw(45).within(Bounds::LIGHT).slider(0.0, 2.0);
        /// Draws the layer as a thin sheet, as a real flame is. `alpha` is then that of one sheet.
        sheet: Option<Sheet> = None, motion(SHEET).group(LOOK);
        /// Waves that displace particles as they are drawn, for fine detail.
        wrinkles: Option<Wrinkles> = None, look();
        /// Makes a layer that adds light absorb it too, so that it can burn and then turn to smoke.
        soot: Option<Soot> = None, look();
        /// How the layer combines with what is behind it.
        blend: Blend = Blend::Add, look();
        /// Blends display values after the tone curve, as 2D engines do.
        display: bool = false, look();
        /// A picture that replaces the round kernel (1 − r²)². A scene names its file.
        texture: Option<Arc<Image>> = None, look().path();
        /// Plays the frames of `texture` over life.
        flipbook: Option<Flipbook> = None, look();
    }
}

impl Layer {
    /// The least and the greatest width at which a particle is drawn, before thinning.
    pub(crate) fn widths(&self) -> (f32, f32) {
        let (least, most) = self.size.range();
        (least, most * self.sheet.map_or(1.0, |sheet| sheet.growth))
    }

    /// Whether it hides what is behind it, by its optical depth.
    pub(crate) fn absorbs(&self) -> bool {
        self.blend == Blend::Smoke || self.soot.is_some()
    }

    /// `collide`, with `Auto` decided.
    pub(crate) fn response(&self) -> Collide {
        match self.collide {
            _ if self.orbit.is_some() => Collide::Off,
            Collide::Auto if self.bounce.is_some() => Collide::Bounce,
            Collide::Auto => Collide::Slide,
            chosen => chosen,
        }
    }

    /// Height over width of one frame of its texture.
    pub(crate) fn aspect(&self) -> f32 {
        let grid = self.flipbook.map_or(1.0, |book| book.columns as f32 / book.rows as f32);
        self.texture
            .as_ref()
            .map_or(1.0, |image| grid * image.height() as f32 / image.width() as f32)
    }

    /// The flow that it rides, and how.
    pub(crate) fn advection(&self) -> Option<(&Advection, &Arc<Flow>)> {
        self.flow.as_ref().and_then(|advection| Some((advection, advection.table.as_ref()?)))
    }

    /// The longest that a particle can live, in seconds.
    pub(crate) fn longest_life(&self) -> f32 {
        let flicker = self.flicker.map_or(0.0, |flicker| flicker.amount);
        let puff = self.puff.map_or(0.0, |puff| puff.amount);
        (self.life.max() * (1.0 + flicker) * (1.0 + puff)).max(0.0)
    }
}
