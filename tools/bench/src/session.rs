use crate::measure::{Effort, Timing};
use crate::report::{Rival, Row};
use crate::workload::Workload;
use anyhow::Result;
use isokern::Device;

/// The other side of a comparison, with its own copy of the inputs.
pub trait Peer {
    fn run(&mut self) -> Result<()>;

    fn output(&self) -> Result<Vec<f32>>;
}

pub struct Session {
    pub effort: Effort,
    pub filters: Vec<String>,
    pub rows: Vec<Row>,
    /// Printed below the table.
    pub notes: Vec<String>,
}

pub fn is_wanted(filters: &[String], backend: &str, name: &str) -> bool {
    let title = format!("{backend} {name}");
    filters.is_empty() || filters.iter().any(|filter| title.contains(filter))
}

impl Session {
    pub fn wants(&self, backend: &str, name: &str) -> bool {
        is_wanted(&self.filters, backend, name)
    }

    pub fn add(&mut self, backend: &'static str, name: &str, rival: Rival, timing: &Timing) {
        let row = Row::new(name, backend, rival, timing);
        row.print();
        self.rows.push(row);
    }

    pub fn compare<P: Peer>(
        &mut self,
        device: &Device,
        workload: &Workload,
        rival: Rival,
        peer: impl FnOnce(&[Vec<f32>; 2]) -> Result<P>,
    ) -> Result<()> {
        let backend = device.info().backend;
        if !self.wants(backend, &workload.name) {
            return Ok(());
        }
        // Both sides then start from fresh memory.
        device.trim();
        let inputs = workload.inputs();
        let mut peer = peer(&inputs)?;
        let mut output = device.zeroed(workload.output_len)?;
        let (a, b) = (device.upload(&inputs[0])?, device.upload(&inputs[1])?);
        let mut ours =
            || Ok((workload.launch)(device, workload.size, output.view_mut(), a.view(), b.view())?);
        let timing = self.effort.compare(&mut ours, &mut || peer.run())?;
        workload.check("isokern", &inputs, &output.to_vec()?)?;
        workload.check(rival.peer, &inputs, &peer.output()?)?;
        self.add(backend, &workload.name, rival, &timing);
        Ok(())
    }
}
