//! `cargo xtask fuzz`

use anyhow::{Result, ensure};
use clap::Parser;
use isokern_fuzz::{Campaign, Tally};

fn main() -> Result<()> {
    let campaign = Campaign::parse();
    let passed = |tallies: &[Tally]| tallies.iter().map(Tally::programs).sum::<usize>();
    let (tallies, findings) =
        campaign.run(|so_far| eprintln!("{} programs pass", passed(so_far)))?;
    findings.iter().for_each(|finding| println!("{finding}\n"));
    tallies.iter().for_each(|tally| println!("{tally}"));
    ensure!(findings.is_empty(), "{} of the programs failed", findings.len());
    let devices: Vec<_> = campaign.bench.devices.iter().map(ToString::to_string).collect();
    println!("{} programs show no difference on {}", passed(&tallies), devices.join(", "));
    Ok(())
}
