//! `cargo xtask fuzz`

use anyhow::{Result, bail};
use clap::Parser;
use isokern_fuzz::Campaign;
use std::sync::atomic::{AtomicU64, Ordering};

fn main() -> Result<()> {
    let campaign = Campaign::parse();
    let checked = AtomicU64::new(0);
    let finding = campaign.run(|count| {
        let checked = count + checked.fetch_add(count, Ordering::Relaxed);
        eprintln!("{checked} of {} programs agree", campaign.programs);
    })?;
    if let Some(finding) = finding {
        bail!("{finding}");
    }
    let devices: Vec<_> = campaign.bench.devices.iter().map(ToString::to_string).collect();
    println!("{} programs give rustc's results on {}", campaign.programs, devices.join(", "));
    Ok(())
}
