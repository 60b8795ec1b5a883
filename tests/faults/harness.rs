use crate::support::devices;
use isokern::{Device, Error, Failure};
use std::cell::Cell;
use std::fmt::Debug;

thread_local! {
    static REFUSAL: Cell<Option<&'static str>> = const { Cell::new(None) };
    static WAS_REFUSED: Cell<bool> = const { Cell::new(false) };
}

/// Every device must give what a plain call gives.
macro_rules! same {
    ($f:ident, $inputs:expr) => {{
        let inputs = $inputs;
        let expected: Vec<_> = inputs.iter().map(|x| $f(std::hint::black_box(*x))).collect();
        $crate::harness::expect(stringify!($f), expected, |d| isokern::map!(d, $f, &inputs));
    }};
}

pub fn run(case: fn(), refusal: Option<&'static str>) {
    REFUSAL.set(refusal);
    case();
    // With no device but the CPU, which runs rustc's code, nothing need be refused.
    assert!(WAS_REFUSED.get() == refusal.is_some() || devices().len() == 1, "it was not refused");
}

/// Fails unless this is the refusal that the case should get.
fn excuse(label: &str, error: &Error) {
    let is_expected = REFUSAL.get().is_some_and(|words| error.to_string().contains(words));
    assert!(is_expected && matches!(error.failure(), Failure::Language { .. }), "{label}: {error}");
    WAS_REFUSED.set(true);
}

pub fn expect<T: Debug>(label: &str, expected: T, work: impl Fn(&Device) -> Result<T, Error>) {
    devices().iter().for_each(|device| compare(label, device, &expected, work(device)));
}

/// The same, for work that may be too large for a device other than the CPU.
pub fn expect_or_limit<T: Debug>(
    label: &str,
    expected: T,
    work: impl Fn(&Device) -> Result<T, Error>,
) {
    for (position, device) in devices().iter().enumerate() {
        match work(device) {
            Err(error) if position > 0 && matches!(error.failure(), Failure::Limit { .. }) => {}
            outcome => compare(label, device, &expected, outcome),
        }
    }
}

fn compare<T: Debug>(label: &str, device: &Device, expected: &T, outcome: Result<T, Error>) {
    match outcome {
        Ok(found) => assert_eq!(
            format!("{found:?}"),
            format!("{expected:?}"),
            "{label} on {}",
            device.info()
        ),
        Err(error) => excuse(label, &error),
    }
}

/// Every device must give the same value, or all must fail a check.
pub fn agree<T: Debug>(label: &str, work: impl Fn(&Device) -> Result<T, Error>) {
    let mut outcomes = Vec::new();
    for device in devices() {
        match work(device) {
            Ok(value) => outcomes.push(format!("{value:?}")),
            Err(error) if matches!(error.failure(), Failure::Check { .. }) => {
                outcomes.push("a failed check".into())
            }
            Err(error) => excuse(label, &error),
        }
    }
    assert!(outcomes.windows(2).all(|pair| pair[0] == pair[1]), "{label}: {outcomes:?}");
}
