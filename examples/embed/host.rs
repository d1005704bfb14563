//! A small wgpu renderer of lit boxes, which stands in for a game's own.

use std::error::Error;

use glam::{DVec3, Mat4, Quat, Vec3, camera::rh, vec3};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

pub const SIZE: [u32; 2] = [960, 540];
/// The lengths of the arrays in `host.wgsl`.
const LAMPS: usize = 4;
const BOXES: usize = 24;

/// Place and radius; colour × power.
#[derive(Clone, Copy, Default)]
pub struct Lamp([[f32; 4]; 2]);

impl Lamp {
    pub fn new(position: [f64; 3], color: [f32; 3], power: f32, radius: f32) -> Self {
        let place = DVec3::from(position).as_vec3().extend(radius);
        Self([place.into(), (Vec3::from(color) * power).extend(0.0).into()])
    }
}

pub struct Host {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub view: [[f32; 4]; 4],
    pub projection: [[f32; 4]; 4],
    /// The scene in linear light.
    pub light: wgpu::TextureView,
    pub depth: wgpu::TextureView,
    /// What a window's surface would be.
    pub screen: wgpu::TextureView,
    pipeline: wgpu::RenderPipeline,
    uniforms: wgpu::Buffer,
    bindings: wgpu::BindGroup,
}

fn attachment(
    device: &wgpu::Device,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

fn buffer(device: &wgpu::Device, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
}

fn pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = device.create_shader_module(wgpu::include_wgsl!("host.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(TextureFormat::Rgba16Float.into())],
        }),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: TextureFormat::Depth32Float,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// The placement of each unit cube: a yard, a ring of stones, and a stick under `hand`.
fn boxes(hand: Vec3) -> Vec<Mat4> {
    let block = |size, turn, place| {
        Mat4::from_scale_rotation_translation(size, Quat::from_rotation_y(turn), place)
    };
    let mut boxes = vec![
        block(vec3(30.0, 0.1, 30.0), 0.0, vec3(0.0, -0.05, 0.0)),
        block(vec3(7.0, 2.2, 0.3), 0.15, vec3(0.0, 1.1, -2.0)),
        block(Vec3::splat(0.6), 0.5, vec3(-1.4, 0.3, -0.4)),
        block(Vec3::splat(0.35), 1.1, vec3(-1.4, 0.775, -0.4)),
        block(vec3(0.06, 0.6, 0.06), 0.6, vec3(-0.12, 0.3, 0.8)),
        block(vec3(0.04, 0.5, 0.04), 0.4, hand - 0.25 * Vec3::Y),
    ];
    boxes.extend((0..11_u8).map(|stone| {
        let angle = f32::from(stone) / 11.0 * std::f32::consts::TAU;
        block(vec3(0.2, 0.12, 0.13), angle, vec3(0.48 * angle.sin(), 0.06, 0.48 * angle.cos()))
    }));
    boxes
}

impl Host {
    pub fn new() -> Result<Self, Box<dyn Error>> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let required_limits = wgpu::Limits::default().or_worse_values_from(&adapter.limits());
        // Optional: it makes the fire faster.
        let required_features = pyrelight::useful_features(&adapter);
        let descriptor =
            wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;

        let pipeline = pipeline(&device);
        let uniforms =
            buffer(&device, (64 + 32 * LAMPS + 64 * BOXES) as u64, BufferUsages::UNIFORM);
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() }],
        });
        let aspect = SIZE[0] as f32 / SIZE[1] as f32;
        Ok(Self {
            view: rh::view::look_at_mat4(vec3(0.3, 1.3, 3.2), vec3(0.0, 0.6, 0.0), Vec3::Y)
                .to_cols_array_2d(),
            projection: rh::proj::directx::perspective(0.7, aspect, 0.1, 100.0).to_cols_array_2d(),
            light: attachment(&device, TextureFormat::Rgba16Float, TextureUsages::TEXTURE_BINDING),
            depth: attachment(&device, TextureFormat::Depth32Float, TextureUsages::TEXTURE_BINDING),
            screen: attachment(&device, TextureFormat::Rgba8UnormSrgb, TextureUsages::COPY_SRC),
            device,
            queue,
            pipeline,
            uniforms,
            bindings,
        })
    }

    /// Draws the scene into `light` and `depth`.
    pub fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        lamps: impl Iterator<Item = Lamp>,
        hand: [f64; 3],
    ) {
        let to_clip =
            Mat4::from_cols_array_2d(&self.projection) * Mat4::from_cols_array_2d(&self.view);
        let boxes = boxes(DVec3::from(hand).as_vec3());
        let mut rows = to_clip.to_cols_array_2d().to_vec();
        rows.extend(lamps.chain([Lamp::default(); LAMPS]).take(LAMPS).flat_map(|lamp| lamp.0));
        rows.extend(boxes.iter().flat_map(Mat4::to_cols_array_2d));
        self.queue.write_buffer(&self.uniforms, 0, bytemuck::cast_slice(&rows));

        let night = wgpu::Color { r: 0.002, g: 0.003, b: 0.008, a: 1.0 };
        let store = wgpu::StoreOp::Store;
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.light,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(night), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.draw(0..36, 0..boxes.len() as u32);
    }

    /// The pixels of `screen`, whose rows happen to need no padding.
    pub fn screenshot(&self) -> Result<Vec<[u8; 4]>, Box<dyn Error>> {
        let buffer = buffer(&self.device, (4 * SIZE[0] * SIZE[1]).into(), BufferUsages::MAP_READ);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE[0]), ..Default::default() };
        let (screen, copy) =
            (self.screen.texture(), wgpu::TexelCopyBufferInfo { buffer: &buffer, layout });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(screen.as_image_copy(), copy, screen.size());
        self.queue.submit([encoder.finish()]);
        // If mapping fails, so does `get_mapped_range`.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(buffer.get_mapped_range(..)?.as_chunks().0.to_vec())
    }
}
