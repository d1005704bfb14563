//! Checks of every shader that need no GPU.

use naga::back;

use super::{models, renderer::programs, sprites};
use crate::render::{
    self,
    gpu::{Shaders, Variant},
};

#[test]
fn every_shader_translates_for_every_backend() {
    for program in programs() {
        for (is_set, is_wide) in [(false, false), (true, false), (true, true)] {
            let constants = program.flags.iter().chain(program.numbers);
            let variant = &constants.fold(Variant::default(), |all, name| all.flag(name, is_set));
            let compiled = Shaders::default().compile(program, variant, is_wide).unwrap();
            let (module, info, name) = (&compiled.module, &compiled.info, program.name);
            back::spv::write_vec(module, info, &Default::default(), None).expect(name);

            let (mut text, options, pipeline) =
                (String::new(), Default::default(), Default::default());
            let mut writer = back::hlsl::Writer::new(&mut text, &options, &pipeline);
            let hlsl = writer.write(module, info, None).expect(name);
            assert!(hlsl.entry_point_names.iter().all(Result::is_ok), "{name}");

            // Metal and GL cannot add 64-bit integers atomically, so they never get those files.
            if is_wide {
                continue;
            }
            let options = back::msl::Options { lang_version: (2, 1), ..Default::default() };
            let (_, metal) =
                back::msl::write_string(module, info, &options, &Default::default()).expect(name);
            assert!(metal.entry_point_names.iter().all(Result::is_ok), "{name}");

            let versions = [back::glsl::Version::Desktop(430), back::glsl::Version::new_gles(310)];
            for (entry, version) in
                module.entry_points.iter().flat_map(|it| versions.map(|v| (it, v)))
            {
                let options = back::glsl::Options { version, ..Default::default() };
                let pipeline = back::glsl::PipelineOptions {
                    shader_stage: entry.stage,
                    entry_point: entry.name.clone(),
                    multiview: None,
                };
                back::glsl::Writer::new(
                    &mut text,
                    module,
                    info,
                    &options,
                    &pipeline,
                    Default::default(),
                )
                .and_then(|mut writer| writer.write())
                .expect(name);
            }
        }
    }
}

/// With more, the search for uniforms to inline in Mesa 22's lavapipe writes past its memory.
#[test]
fn no_shader_has_more_than_seven_uniform_buffers() {
    for program in programs() {
        let compiled = Shaders::default().compile(program, &Variant::default(), false).unwrap();
        for (index, entry) in compiled.module.entry_points.iter().enumerate() {
            let uses = compiled.info.get_entry_point(index);
            let uniforms = compiled.module.global_variables.iter().filter(|&(handle, global)| {
                global.space == naga::AddressSpace::Uniform && !uses[handle].is_empty()
            });
            assert!(uniforms.count() <= 7, "{} in {}", entry.name, program.name);
        }
    }
}

#[test]
fn rust_and_wgsl_lay_structs_out_alike() {
    let compile =
        |program| Shaders::default().compile(program, &Variant::default(), false).unwrap();
    let modules: Vec<_> = programs().into_iter().map(|program| compile(program).module).collect();
    for layout in render::LAYOUTS
        .iter()
        .copied()
        .flatten()
        .chain(sprites::shaders::LAYOUTS)
        .chain(models::LAYOUTS)
    {
        let types = modules.iter().flat_map(|module| module.types.iter());
        let twins: Vec<_> = types.filter(|(_, t)| t.name.as_deref() == Some(layout.name)).collect();
        assert!(!twins.is_empty(), "no shader declares {}", layout.name);
        for (_, twin) in twins {
            let naga::TypeInner::Struct { members, span } = &twin.inner else { panic!() };
            let wgsl = members.iter().map(|m| (m.name.as_deref().unwrap(), m.offset as usize));
            let rust = layout.fields.iter().copied().filter(|(name, _)| !name.starts_with('_'));
            assert_eq!(rust.collect::<Vec<_>>(), wgsl.collect::<Vec<_>>(), "{}", layout.name);
            assert_eq!(layout.size, *span as usize, "{}", layout.name);
        }
    }
}
