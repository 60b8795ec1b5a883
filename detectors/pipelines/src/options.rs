use crate::tpc_decode::TABLES;
use std::path::PathBuf;

/// What a pipeline needs besides its arrays.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    mapping: Option<PathBuf>,
}

impl Options {
    /// Sets the folder of O2's `TABLE-*.txt` files, which `tpc-decode` reads if a page needs them.
    /// The default is `$O2_ROOT/share/Detectors/TPC/files`.
    pub fn with_mapping(mut self, folder: impl Into<PathBuf>) -> Self {
        self.mapping = Some(folder.into());
        self
    }

    /// The files that a pipeline may read because of these options.
    pub fn files(&self) -> Vec<PathBuf> {
        let tables = |folder: PathBuf| TABLES.map(|table| folder.join(table));
        self.mapping_folder().into_iter().flat_map(tables).collect()
    }

    pub(crate) fn mapping_folder(&self) -> Option<PathBuf> {
        self.mapping.clone().or_else(|| {
            let root = std::env::var_os("O2_ROOT").filter(|root| !root.is_empty())?;
            Some(PathBuf::from(root).join("share/Detectors/TPC/files"))
        })
    }
}
