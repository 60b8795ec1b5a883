//! The processes that `mpirun` or `srun` starts. They need no MPI: the launcher's variables say which
//! frames are whose.

use anyhow::{Context, Result, ensure};
use isokern::__private::Litter;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, thread};

/// The variables for the number of ranks, the rank, and the rank on its node: of Open MPI, of MPICH
/// and Intel MPI, and of `srun`. `mpirun` may itself run in a step of Slurm's, but a batch script does not.
const LAUNCHERS: [[&str; 3]; 3] = [
    ["OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK"],
    ["PMI_SIZE", "PMI_RANK", "MPI_LOCALRANKID"],
    ["SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_LOCALID"],
];

/// All ranks have joined within this time of one another.
const STARTING_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub struct Rank {
    pub index: usize,
    pub count: usize,
    pub on_node: usize,
}

impl Rank {
    pub fn from_environment() -> Result<Self> {
        let is_set = |name: &str| env::var_os(name).is_some();
        let Some(names) = LAUNCHERS.iter().find(|names| names.iter().all(|name| is_set(name)))
        else {
            return Ok(Self { index: 0, count: 1, on_node: 0 });
        };
        let [count, index, on_node] = names.map(|name| {
            let text = env::var(name).unwrap_or_default();
            text.parse().with_context(|| format!("{name} is {text:?}, but must be a number"))
        });
        let rank = Self { index: index?, count: count?, on_node: on_node? };
        ensure!(rank.index < rank.count, "{} must be below {}", names[1], names[0]);
        Ok(rank)
    }

    /// What its lines start with.
    pub fn prefix(self) -> String {
        if self.count > 1 {
            format!("rank {} of {}: ", self.index, self.count)
        } else {
            String::new()
        }
    }

    /// `trace.json`, or among several ranks `trace.2.json`.
    pub fn own_file(self, path: &Path) -> PathBuf {
        if self.count == 1 {
            return path.to_owned();
        }
        path.with_extension(self.index.to_string())
            .with_added_extension(path.extension().unwrap_or_default())
    }

    pub fn join(self, folder: &Path) -> Company {
        let path = folder.join(".isokern-ranks");
        // A lone process opens it only to clear away what a killed job left.
        let file = File::options()
            .read(true)
            .write(true)
            .create(self.count > 1)
            .truncate(false)
            .open(&path);
        let lock = file.ok().filter(|file| file.lock_shared().is_ok());
        Company { lock, _litter: Litter::new(&path), path, joined: Instant::now() }
    }
}

/// `mpirun` kills all ranks once one exits with an error, so that one must go last. Each holds a shared
/// lock on a file while it works. A file system without locks only loses the waiting.
pub struct Company {
    lock: Option<File>,
    path: PathBuf,
    joined: Instant,
    _litter: Litter,
}

impl Company {
    pub fn leave(self, has_succeeded: bool) {
        let is_last = self.lock.is_none_or(|lock| {
            if !has_succeeded {
                thread::sleep(STARTING_TIME.saturating_sub(self.joined.elapsed()));
            }
            let _ = lock.unlock();
            if has_succeeded { lock.try_lock().is_ok() } else { lock.lock().is_ok() }
        });
        if is_last {
            let _ = fs::remove_file(&self.path);
        }
    }
}
