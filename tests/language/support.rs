use isokern::{Device, Error};
use isokern_test_support::{all_devices, options};
use std::fmt::Debug;
use std::sync::LazyLock;

/// Defines a test in which each case has the same value on every backend as it has natively.
///
/// All the cases share one kernel, since compiling is what takes the time.
macro_rules! table {
    (
        fn $name:ident($input:tt: $Input:ty) for $inputs:expr;
        $(with { $($setup:tt)* })?
        cases { $($case:expr,)* }
    ) => {
        #[test]
        fn $name() {
            use $crate::digest::Digest;
            const CASES: &[&str] = &[$(stringify!($case)),*];

            #[isokern::gpu_hd]
            fn cases($input: $Input) -> [u64; CASES.len()] {
                $($($setup)*)?
                [$(Digest::digest($case)),*]
            }

            let inputs: Vec<$Input> = Vec::from($inputs);
            $crate::support::compare_cases(CASES, &inputs, cases, |device| {
                isokern::map!(device, cases, &inputs)
            });
        }
    };
}

/// Asserts that a function gives the stated results on every backend. `-0.0` differs from `0.0`.
macro_rules! assert_maps {
    ($function:path, $inputs:expr, $expected:expr) => {
        for device in $crate::support::devices() {
            let found =
                isokern::map!(device, $function, &$inputs).unwrap_or_else(|e| panic!("{e}"));
            assert_eq!(format!("{found:?}"), format!("{:?}", $expected), "on {}", device.info());
        }
    };
}

/// Opened once, so that tests share compiled kernels.
pub fn devices() -> &'static [Device] {
    static DEVICES: LazyLock<Vec<Device>> = LazyLock::new(|| all_devices(&options()));
    &DEVICES
}

/// Fails with each case that differs, and the first input on which it does.
pub fn compare_cases<T: Copy + Debug, const N: usize>(
    cases: &[&str],
    inputs: &[T],
    native: fn(T) -> [u64; N],
    run: impl Fn(&Device) -> Result<Vec<[u64; N]>, Error>,
) {
    assert!(!inputs.is_empty());
    let expected: Vec<_> = inputs.iter().map(|&input| native(input)).collect();
    for device in devices() {
        let found = run(device).unwrap_or_else(|error| panic!("{error}"));
        let differences = cases.iter().enumerate().filter_map(|(case, text)| {
            let row = (0..inputs.len()).find(|&row| found[row][case] != expected[row][case])?;
            let (found, expected) = (found[row][case], expected[row][case]);
            Some(format!(
                "\n`{text}` of {:?} is {found:#x}, and natively {expected:#x}",
                inputs[row]
            ))
        });
        let report: String = differences.collect();
        assert!(report.is_empty(), "on {}:{report}", device.info());
    }
}

/// The line, counted from 1, on which `marker` first stands in `source`.
pub fn line_of(source: &str, marker: &str) -> u32 {
    (1..).zip(source.lines()).find(|(_, line)| line.contains(marker)).expect(marker).0
}
