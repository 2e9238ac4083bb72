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

    /// The graphics adapter that it comes to, in words. A driver may offer one that is no GPU at all.
    pub fn adapter(self) -> Result<Option<String>> {
        self.open().map(|device| adapter(&device))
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

#[cfg(feature = "gpu")]
fn adapter(device: &Device) -> Option<String> {
    device.identity().map(|adapter| match adapter.physical {
        Some(_) => adapter.name,
        None => format!("{}, which is software on the processor", adapter.name),
    })
}

#[cfg(not(feature = "gpu"))]
const fn adapter(_: &Device) -> Option<String> {
    None
}

#[cfg(not(feature = "gpu"))]
fn gpu() -> Result<Device> {
    Err(crate::engine::error::bad_input!(
        "learner.device is gpu, but this laohu was built without one; build it with --features gpu, \
         or set learner.device=cpu"
    ))
}
