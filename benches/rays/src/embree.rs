//! Embree 3 or 4, found when the program runs, so that the workspace builds without it.
//!
//! The signatures, layouts and constants are those of its `rtcore.h`, which are fixed within a
//! major version, and the library's file name gives that version.

#![allow(unsafe_code)]

use std::ffi::{c_char, c_void};
use std::mem::ManuallyDrop;
use std::ptr::null_mut;

use dramaturg_geometry::{Model, Point};
use libloading::Library;

type Handle = *mut c_void;

/// Version 4 takes the ray and then its options; version 3 a context and then the ray.
type Cast = unsafe extern "C" fn(Handle, *mut c_void, *mut c_void);

const ROBUST: u32 = 1 << 2;
const TRIANGLES: u32 = 0;
const INDICES: (u32, u32) = (0, 0x5003);
const VERTICES: (u32, u32) = (1, 0x9003);
const VERSION: u32 = 0;
const NONE: u32 = u32::MAX;

#[repr(C, align(16))]
struct RayHit {
    from: [f32; 3],
    near: f32,
    step: [f32; 3],
    time: f32,
    far: f32,
    mask_id_flags: [u32; 3],
    normal_uv: [f32; 5],
    /// Of the triangle and the geometry, then of instances.
    ids: [u32; 7],
}

#[repr(C)]
struct Context {
    flags: u32,
    filter: Handle,
    instance: u32,
}

/// A ray in Embree's own precision, so that converting it is not timed.
#[derive(Clone, Copy)]
pub struct Ray {
    from: [f32; 3],
    step: [f32; 3],
}

impl Ray {
    pub fn new([from, to]: [Point; 2]) -> Self {
        Self { from: from.map(|x| x as f32), step: [0, 1, 2].map(|x| (to[x] - from[x]) as f32) }
    }
}

/// One scene, in robust mode, built on one thread.
pub struct Embree {
    /// Never unloaded, since its task scheduler's threads outlive a device.
    library: ManuallyDrop<Library>,
    device: Handle,
    scene: Handle,
    intersect: Cast,
    occlude: Cast,
    /// Such as 40401 for 4.4.1.
    pub version: isize,
}

/// Calls the library's function of that name, which takes arguments of the types given.
macro_rules! call {
    ($library:expr, $name:ident($($argument:expr => $type:ty),*) $(-> $result:ty)?) => {
        $library.get::<unsafe extern "C" fn($($type),*) $(-> $result)?>(stringify!($name))
            .expect("Embree has this function")($($argument),*)
    };
}

impl Embree {
    pub fn new(model: &Model) -> Self {
        let library = ["libembree4.so.4", "libembree3.so.3", "libembree4.4.dylib"]
            .into_iter()
            .find_map(|name| unsafe { Library::new(name) }.ok())
            .expect("Embree is needed: install libembree-dev, or put it on LD_LIBRARY_PATH");
        let count = model.triangle_count();
        unsafe {
            let device =
                call!(library, rtcNewDevice(c"threads=1".as_ptr() => *const c_char) -> Handle);
            let mesh = call!(library, rtcNewGeometry(device => Handle, TRIANGLES => u32) -> Handle);
            let buffer = |(kind, format), items| {
                call!(library, rtcSetNewGeometryBuffer(
                    mesh => Handle, kind => u32, 0 => u32, format => u32, 12 => usize, items => usize
                ) -> Handle)
            };
            let vertices = buffer(VERTICES, 3 * count).cast::<[f32; 3]>();
            let indices = buffer(INDICES, count).cast::<u32>();
            assert!(!vertices.is_null() && !indices.is_null(), "Embree has no room for the scene");
            for (index, corner) in model.triangles().flatten().take(3 * count).enumerate() {
                vertices.add(index).write(corner.map(|x| x as f32));
                indices.add(index).write(index as u32);
            }
            call!(library, rtcCommitGeometry(mesh => Handle));
            let scene = call!(library, rtcNewScene(device => Handle) -> Handle);
            call!(library, rtcSetSceneFlags(scene => Handle, ROBUST => u32));
            call!(library, rtcAttachGeometry(scene => Handle, mesh => Handle) -> u32);
            call!(library, rtcReleaseGeometry(mesh => Handle));
            call!(library, rtcCommitScene(scene => Handle));
            Self {
                intersect: *library.get("rtcIntersect1").expect("Embree has this function"),
                occlude: *library.get("rtcOccluded1").expect("Embree has this function"),
                version: call!(library, rtcGetDeviceProperty(device => Handle, VERSION => u32) -> isize),
                library: ManuallyDrop::new(library),
                device,
                scene,
            }
        }
    }

    /// The fraction of the ray at which it first hits.
    pub fn first_hit(&self, ray: Ray) -> Option<f64> {
        let cast = self.cast(self.intersect, ray);
        (cast.ids[1] != NONE).then_some(cast.far.into())
    }

    pub fn occluded(&self, ray: Ray) -> bool {
        self.cast(self.occlude, ray).far < 0.0
    }

    #[inline(always)]
    fn cast(&self, cast: Cast, Ray { from, step }: Ray) -> RayHit {
        let mut ray = RayHit {
            from,
            near: 0.0,
            step,
            time: 0.0,
            far: 1.0,
            mask_id_flags: [u32::MAX, 0, 0],
            normal_uv: [0.0; 5],
            ids: [NONE; 7],
        };
        if self.version >= 40000 {
            unsafe { cast(self.scene, (&raw mut ray).cast(), null_mut()) };
        } else {
            let mut context = Context { flags: 0, filter: null_mut(), instance: NONE };
            unsafe { cast(self.scene, (&raw mut context).cast(), (&raw mut ray).cast()) };
        }
        ray
    }
}

impl Drop for Embree {
    fn drop(&mut self) {
        unsafe {
            call!(self.library, rtcReleaseScene(self.scene => Handle));
            call!(self.library, rtcReleaseDevice(self.device => Handle));
        }
    }
}
