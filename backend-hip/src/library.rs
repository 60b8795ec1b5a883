use isokern_runtime::{Failure, gpu};
use libloading::Library;
use std::env;
use std::path::PathBuf;

pub(crate) const REMEDY: &str = "install ROCm 6 or 7, and set ROCM_PATH if it is not in /opt/rocm";

/// Loads `stem.so.N`, given the `N` of ROCm 7 and that of ROCm 6, for the rest of the process.
///
/// A host program and isokern must share one ROCm. So the version whose runtime the process has
/// already loaded comes first, and the loader's own search comes before `ROCM_PATH`.
pub(crate) fn open(stem: &str, mut versions: [&str; 2]) -> Result<&'static Library, Failure> {
    if gpu::find_loaded("libamdhip64.so.6").is_some() {
        versions.reverse();
    }
    let root = env::var_os("ROCM_PATH").filter(|root| !root.is_empty());
    let root = root.map_or_else(|| PathBuf::from("/opt/rocm"), PathBuf::from);
    let mut reason = format!("{stem} was not found");
    for folder in [PathBuf::new(), root.join("lib")] {
        for version in versions {
            let path = folder.join(format!("{stem}.so.{version}"));
            match gpu::load(&path) {
                Ok(library) => return Ok(library),
                Err(error) if path.is_file() => reason = format!("{stem} does not load: {error}"),
                Err(_) => {}
            }
        }
    }
    Err(Failure::unavailable(reason, REMEDY))
}

/// Declares a table of C functions, whose `get` loads them all at first use.
macro_rules! functions {
    (struct $table:ident in $stem:literal $versions:tt {
        $(fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty;)*
    }) => {
        #[allow(non_snake_case)]
        pub(crate) struct $table {
            $(pub $name: unsafe extern "C" fn($($parameter: $type),*) -> $result,)*
        }

        impl $table {
            pub fn get() -> Result<&'static Self, Failure> {
                use std::sync::OnceLock;
                static TABLE: OnceLock<Result<$table, Failure>> = OnceLock::new();
                let load = || {
                    let library = $crate::library::open($stem, $versions)?;
                    let missing = |error: libloading::Error| {
                        Failure::unavailable(error.to_string(), $crate::library::REMEDY)
                    };
                    Ok(Self {$(
                        // SAFETY: each declaration follows ROCm's header.
                        $name: unsafe { isokern_runtime::gpu::function(library, stringify!($name)) }
                            .map_err(missing)?,
                    )*})
                };
                TABLE.get_or_init(load).as_ref().map_err(Clone::clone)
            }
        }
    };
}
pub(crate) use functions;
