use anyhow::Result;
use isokern::{BackendStatus, DeviceClass, DeviceInfo, Failure};
use serde_json::{Value, json};

const JSON_VERSION: u32 = 1;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (backends, simulators) = (isokern::backends(), isokern::simulators());
    if arguments.json {
        let [backends, simulators] =
            [backends, simulators].map(|all| Vec::from_iter(all.iter().map(backend_json)));
        let all =
            json!({ "version": JSON_VERSION, "backends": backends, "simulators": simulators });
        return crate::print(&format!("{all:#}\n"));
    }
    crate::print(&backends.iter().chain(&simulators).map(backend_lines).collect::<String>())
}

fn backend_lines(backend: &BackendStatus) -> String {
    match &backend.devices {
        Ok(devices) => devices.iter().map(device_line).collect(),
        Err(error) => format!("{:<18}no device: {}\n", backend.name, error.failure()),
    }
}

fn device_line(device: &DeviceInfo) -> String {
    let gibibytes = |bytes| format!("{:.1} GiB", bytes as f64 / f64::from(1 << 30));
    let memory = device.memory.map(gibibytes).unwrap_or_default();
    let mut facts = vec![class(device), &device.architecture, &memory];
    facts.retain(|fact| !fact.is_empty());
    format!("{:<18}{} ({})\n", id(device), device.name, facts.join(", "))
}

fn backend_json(backend: &BackendStatus) -> Value {
    let devices: Vec<_> = backend.devices.iter().flatten().map(device_json).collect();
    let (reason, remedy) = match backend.devices.as_ref().map_err(|error| error.failure()) {
        Ok(_) => (None, None),
        Err(Failure::Unavailable { reason, remedy, .. }) => (Some(reason.clone()), Some(remedy)),
        Err(other) => (Some(other.to_string()), None),
    };
    json!({ "name": backend.name, "devices": devices, "reason": reason, "remedy": remedy })
}

fn device_json(device: &DeviceInfo) -> Value {
    json!({
        "id": id(device),
        "name": device.name,
        "class": class(device),
        "architecture": device.architecture,
        "memory_bytes": device.memory,
        "warp_width": device.warp_width,
        "has_f64": device.has_f64,
    })
}

/// What `--backend` takes.
fn id(device: &DeviceInfo) -> String {
    format!("{}:{}", device.backend, device.index)
}

fn class(device: &DeviceInfo) -> &'static str {
    if device.class == DeviceClass::Cpu { "cpu" } else { "gpu" }
}
