use crate::Launcher;
use crate::abi::isokern_library;
use crate::handle::{Kind, Object};
use crate::parameter::{Function, Parameter};
use crate::pointer;
use crate::refusal::Refusal;
use crate::request::Launch;
use crate::signature::Expected;
use crate::supply::{CheckedArgument, Supply};
use isokern::__private::Host;
use isokern::{Bundle, Kernel, KernelHandle};
use std::path::Path;

/// Makes a crate's kernels callable from C and C++.
///
/// ```
/// use isokern::{KernelHandle, ViewMut, prelude::*};
/// use isokern_embed::Launcher;
///
/// #[kernel]
/// fn fill<T: Plain>(_: Item, slot: &mut T, value: T) {
///     *slot = value;
/// }
///
/// fn clear(on: &mut Launcher, units: usize, slots: ViewMut<u8>) -> Result<(), isokern::Error> {
///     on.launch::<fill<u8>>(units, (slots, 0))
/// }
///
/// isokern_embed::export! {
///     library: fillers,
///     kernels: [fill_f32 = fill<f32>],
///     functions: [clear],
///     bundled: [KernelHandle::of::<fill<u8>>()],
/// }
/// ```
///
/// | Entry | Meaning |
/// |---|---|
/// | `library` | The one C function that is defined: `const isokern_library *fillers(void)` |
/// | `kernels` | Kernels, each as `name` or `name = Type`, whose arguments are [`Parameter`]s |
/// | `functions` | Host functions, which C launches as it does kernels |
/// | `bundled` | The kernels that the functions launch, for bundles and preloading |
///
/// All but the first are optional. A function takes a [`Launcher`], the units of the launch, and
/// [`Parameter`]s. It suits structures of arrays, algorithms and sequences of kernels.
#[macro_export]
macro_rules! export {
    (
        library: $library:ident
        $(, kernels: [$($kernel:ident $(= $Kernel:ty)?),* $(,)?])?
        $(, functions: [$($function:ident),* $(,)?])?
        $(, bundled: $bundled:expr)?
        $(,)?
    ) => {
        #[cfg(panic = "abort")]
        compile_error!("with `panic = \"abort\"`, a failed check would end the host program");

        /// The exported kernels, for `isokern_device_open`.
        #[unsafe(no_mangle)]
        pub extern "C" fn $library() -> *const $crate::__private::isokern_library {
            use $crate::__private as __isokern;
            static LIBRARY: __isokern::Handle<__isokern::Library> =
                __isokern::Handle::new(__isokern::Library {
                    exports: &[
                        $($(__isokern::Export {
                            name: stringify!($kernel),
                            takes: __isokern::kernel_takes::<$crate::export!(@type $kernel $($Kernel)?)>,
                            run: |on, units, supply| {
                                __isokern::launch::<$crate::export!(@type $kernel $($Kernel)?)>(
                                    on, units, supply,
                                )
                            },
                        },)*)?
                        $($(__isokern::Export {
                            name: stringify!($function),
                            takes: || __isokern::function_takes($function),
                            run: |on, units, supply| __isokern::call($function, on, units, supply),
                        },)*)?
                    ],
                    kernels: || {
                        let exported = [$($(
                            __isokern::KernelHandle::of::<$crate::export!(@type $kernel $($Kernel)?)>()
                        ),*)?];
                        exported.into_iter()$(.chain($bundled))?.collect()
                    },
                });
            LIBRARY.as_opaque()
        }
    };
    (@type $kernel:ident) => { $kernel };
    (@type $kernel:ident $Kernel:ty) => { $Kernel };
}

/// What one [`export!`] lists.
pub struct Library {
    pub exports: &'static [Export],
    pub kernels: fn() -> Vec<KernelHandle>,
}

pub struct Export {
    pub name: &'static str,
    pub takes: fn() -> Vec<Expected>,
    pub run: fn(&mut Launcher<'_>, usize, Supply<'_>) -> Result<(), Refusal>,
}

// SAFETY: the kind is this type's alone.
unsafe impl Object for Library {
    const KIND: Kind = Kind::Library;
    type Opaque = isokern_library;
}

impl Library {
    /// # Safety
    /// The launch is as `isokern.h` asks.
    pub(crate) unsafe fn launch(
        &self,
        mut on: Launcher<'_>,
        launch: Launch,
    ) -> Result<(), Refusal> {
        // SAFETY: the launch's name and arguments are alive for this call.
        let (export, given) = unsafe {
            let export = self.find(pointer::text(launch.kernel, "kernel")?)?;
            (export, pointer::read_all(launch.arguments, launch.count, "arguments")?)
        };
        let slots = (1..).zip(&given).map(|(number, argument)| {
            // SAFETY: the launch's name and arguments are alive for this call, and the slots end
            // with this call.
            unsafe { CheckedArgument::new(argument) }
                .map_err(|it| it.about(format_args!("argument {number}")))
        });
        (slots.collect::<Result<Vec<_>, _>>())
            .and_then(|mut slots| (export.run)(&mut on, launch.units, Supply::new(&mut slots)))
            .map_err(|refusal| refusal.about(format_args!("`{}`", export.name)))
    }

    fn find(&self, name: &str) -> Result<&Export, Refusal> {
        self.exports.iter().find(|export| export.name == name).ok_or_else(|| {
            let known: Vec<_> = self.exports.iter().map(|export| export.name).collect();
            Refusal::argument(format_args!("the device's library exports {known:?}, not {name:?}"))
        })
    }

    pub(crate) fn write_bundle(&self, architectures: &[&str], path: &Path) -> Result<(), Refusal> {
        Ok(Bundle::compile(&(self.kernels)(), architectures)?.write(path)?)
    }
}

pub fn launch<'a, K: Kernel>(
    on: &mut Launcher<'_>,
    units: usize,
    supply: Supply<'a>,
) -> Result<(), Refusal>
where
    Host<'a, K>: Parameter<'a>,
{
    Ok(on.launch::<K>(units, supply.into_all()?)?)
}

pub fn call<'a, P: Parameter<'a>>(
    function: impl Function<P>,
    on: &mut Launcher<'_>,
    units: usize,
    supply: Supply<'a>,
) -> Result<(), Refusal> {
    function.call(on, units, supply.into_all()?).map_err(Refusal::of_function)
}

pub fn kernel_takes<K: Kernel>() -> Vec<Expected>
where
    Host<'static, K>: Parameter<'static>,
{
    Host::<'static, K>::expected()
}

pub fn function_takes<'a, P: Parameter<'a>>(_: impl Function<P>) -> Vec<Expected> {
    P::expected()
}
