use crate::Error;
use crate::tpc_decode::{ChannelMap, TABLES};
use std::path::PathBuf;
use std::sync::OnceLock;

/// What a pipeline needs besides its arrays.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    mapping: Option<PathBuf>,
    channel_map: OnceLock<ChannelMap>,
}

impl Options {
    /// Sets the folder of O2's `TABLE-*.txt` files, which `tpc-decode` reads once a page needs them.
    /// The default is `$O2_ROOT/share/Detectors/TPC/files`.
    pub fn with_mapping(self, folder: impl Into<PathBuf>) -> Self {
        Self { mapping: Some(folder.into()), channel_map: OnceLock::new() }
    }

    /// The files that a pipeline may read because of these options.
    pub fn files(&self) -> Vec<PathBuf> {
        let tables = |folder: PathBuf| TABLES.map(|table| folder.join(table));
        self.mapping_folder().into_iter().flat_map(tables).collect()
    }

    pub(crate) fn channel_map(&self) -> Result<&ChannelMap, Error> {
        if let Some(map) = self.channel_map.get() {
            return Ok(map);
        }
        let map = ChannelMap::read(self.mapping_folder().ok_or(Error::NoMapping)?)?;
        Ok(self.channel_map.get_or_init(|| map))
    }

    fn mapping_folder(&self) -> Option<PathBuf> {
        self.mapping.clone().or_else(|| {
            let root = std::env::var_os("O2_ROOT").filter(|root| !root.is_empty())?;
            Some(PathBuf::from(root).join("share/Detectors/TPC/files"))
        })
    }
}
