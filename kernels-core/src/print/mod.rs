mod spelling;

pub use spelling::Spelling;

/// Prints a line from device code, to the program's standard output.
///
/// The format string takes `{}` and `{name}`, for numbers and `bool`. Lines from different items
/// or blocks come in any order. Each has the same text on every backend.
#[macro_export]
macro_rules! device_println {
    ($($arguments:tt)+) => {
        $crate::__private::print_line(::core::format_args!($($arguments)+))
    };
}

/// Without `std` there is nowhere to print; the CPU backend always has it.
#[doc(hidden)]
pub fn print_line(_line: core::fmt::Arguments<'_>) {
    #[cfg(feature = "std")]
    std::println!("{_line}");
}
