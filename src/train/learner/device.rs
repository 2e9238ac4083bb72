//! Where the learner runs. burn's own default prefers a GPU, so the device is always named.

use burn::tensor::Device;

use crate::Result;
use crate::train::config::DeviceKind;

impl DeviceKind {
    pub fn open(self) -> Result<Device> {
        match self {
            Self::Cpu => Ok(Device::flex()),
            Self::Gpu => gpu(),
        }
    }
}

#[cfg(feature = "gpu")]
fn gpu() -> Result<Device> {
    use burn::tensor::{DeviceKind, DeviceType};

    // burn panics at the first operation if there is none.
    crate::engine::error::require!(
        !Device::enumerate(DeviceType::Wgpu).is_empty(),
        "learner.device is gpu, but no GPU was found; install its Vulkan, Metal or DirectX driver, \
         or set learner.device=cpu"
    );
    Ok(Device::wgpu(DeviceKind::DefaultDevice))
}

#[cfg(not(feature = "gpu"))]
fn gpu() -> Result<Device> {
    Err(crate::engine::error::bad_input!(
        "learner.device is gpu, but this laohu was built without one; build it with --features gpu, \
         or set learner.device=cpu"
    ))
}
