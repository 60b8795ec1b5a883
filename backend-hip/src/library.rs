use isokern_runtime::Failure;
use libloading::Library;
use std::env;
use std::path::PathBuf;

const REMEDY: &str = "install ROCm 6 or 7, and set ROCM_PATH if it is not in /opt/rocm";

/// Loads `stem.so.N` for the first of `versions` that is there, for the rest of the process.
///
/// The loader's own search comes first, so that a host program and isokern share one ROCm.
pub(crate) fn open(stem: &str, versions: &[u32]) -> Result<&'static Library, Failure> {
    let root = env::var_os("ROCM_PATH").filter(|root| !root.is_empty());
    let root = root.map_or_else(|| PathBuf::from("/opt/rocm"), PathBuf::from);
    let mut reason = format!("{stem} was not found");
    for folder in [PathBuf::new(), root.join("lib")] {
        for version in versions {
            let path = folder.join(format!("{stem}.so.{version}"));
            // SAFETY: loading a ROCm library has no preconditions.
            match unsafe { Library::new(&path) } {
                Ok(library) => return Ok(Box::leak(Box::new(library))),
                Err(error) if path.is_file() => reason = format!("{stem} does not load: {error}"),
                Err(_) => {}
            }
        }
    }
    Err(Failure::unavailable(reason, REMEDY))
}

/// # Safety
/// `F` is the type of the function.
pub(crate) unsafe fn function<F: Copy>(
    library: &'static Library,
    name: &str,
) -> Result<F, Failure> {
    // SAFETY: the caller vouches for the type, and the library is never unloaded.
    let symbol = unsafe { library.get::<F>(name.as_bytes()) };
    symbol.map(|symbol| *symbol).map_err(|error| Failure::unavailable(error.to_string(), REMEDY))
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
            pub fn get() -> Result<&'static Self, isokern_runtime::Failure> {
                use std::sync::OnceLock;
                static TABLE: OnceLock<Result<$table, isokern_runtime::Failure>> = OnceLock::new();
                let load = || {
                    let library = $crate::library::open($stem, &$versions)?;
                    Ok(Self {
                        // SAFETY: each declaration follows ROCm's header.
                        $($name: unsafe { $crate::library::function(library, stringify!($name))? },)*
                    })
                };
                TABLE.get_or_init(load).as_ref().map_err(Clone::clone)
            }
        }
    };
}
pub(crate) use functions;
