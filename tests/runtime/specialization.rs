use crate::spy::Spy;
use isokern::Specialized;
use isokern::prelude::*;
use isokern_test_support::{all_devices, failure, options};
use std::sync::atomic::Ordering::SeqCst;

#[derive(Clone, Copy, DeviceType)]
struct Cuts {
    flag: bool,
    steps: Specialized<i16>,
    offset: f32,
    scale: Specialized<(u8, f64)>,
    bias: Option<Specialized<f32>>,
    weights: [Specialized<f32>; 2],
}

#[gpu_hd]
fn apply(mut x: f32, cuts: Cuts) -> f32 {
    let (divisor, scale) = cuts.scale.get();
    for step in 0..cuts.steps.get() {
        x = x * cuts.weights[step as usize % 2].get() + cuts.offset;
    }
    if let Some(bias) = cuts.bias {
        x += bias.get();
    }
    if cuts.flag { x * (200 / divisor) as f32 } else { (x as f64 / scale) as f32 }
}

#[kernel]
fn calibrate(_: Item, value: &mut f32, cuts: Cuts) {
    *value = apply(*value, cuts);
}

const INPUTS: [f32; 5] = [0.0, -0.0, 1.000_244, -7e-39, 3e38];

fn cuts(steps: i16, scale: f64, bias: Option<f32>) -> Cuts {
    Cuts {
        flag: false,
        steps: Specialized::new(steps),
        offset: 0.1,
        scale: Specialized::new((7, scale)),
        bias: bias.map(Specialized::new),
        weights: [1.1, -0.3].map(Specialized::new),
    }
}

fn run(device: &Device, cuts: Cuts) -> Result<[u32; 5], isokern::Error> {
    let mut values = INPUTS;
    device.lend_mut(&mut values, |view| device.launch::<calibrate>(INPUTS.len(), (view, cuts)))?;
    Ok(values.map(f32::to_bits))
}

#[track_caller]
fn assert_as_rustc(device: &Device, cuts: Cuts) {
    let expected =
        INPUTS.map(|x| apply(x, cuts)).map(|x| if x.is_nan() { 0x7FC0_0000 } else { x.to_bits() });
    assert_eq!(run(device, cuts).unwrap(), expected);
}

#[test]
fn constants_give_the_bits_that_arguments_do() {
    for device in all_devices(&options()) {
        assert_as_rustc(&device, cuts(3, 3.0, None));
        assert_as_rustc(&device, cuts(-5, -0.0, Some(-0.0)));
        assert_as_rustc(&device, cuts(0, f64::INFINITY, Some(1e-45)));
        assert_as_rustc(&device, cuts(1, 1.0, Some(f32::NAN)));
        let zero = Cuts { flag: true, scale: Specialized::new((0, 1.0)), ..cuts(1, 1.0, None) };
        assert!(failure(run(&device, zero)).ends_with("attempt to divide by zero"));
    }
}

#[test]
fn each_value_is_compiled_once_and_other_fields_stay_arguments() {
    let Some((device, spy)) = Spy::default().open(&options()) else { return };
    let (first, second) = (cuts(3, 2.0, None), cuts(3, 2.5, None));
    let other_fields = Cuts { flag: true, offset: 5.0, ..first };
    for (cuts, compilations) in [(first, 1), (other_fields, 1), (second, 2), (first, 2)] {
        assert_as_rustc(&device, cuts);
        assert_eq!(spy.compilations.load(SeqCst), compilations);
    }
}

#[kernel]
fn fill(block: Block, values: &mut [u32], value: Specialized<u32>) {
    block.for_each_mut(values, |_, slot| *slot = value.get());
}

fn filled(device: &Device, value: u32) -> Vec<u32> {
    device
        .collect(2, |view| device.launch::<fill>(1, (view.chunks(2), Specialized::new(value))))
        .unwrap()
}

#[test]
fn the_value_is_in_the_source_until_there_have_been_too_many() {
    let tamper = |text: &str| text.replace("77777", "88888").replace("55555", "66666");
    let Some((device, spy)) = (Spy { tamper: Some(tamper), ..Spy::default() }).open(&options())
    else {
        return;
    };
    assert_eq!(filled(&device, 77_777), [88_888; 2]);
    for value in (1..100).chain([55_555]) {
        assert_eq!(filled(&device, value), [value; 2]);
    }
    assert_eq!(spy.compilations.load(SeqCst), 64 + 1);
}

/// It looks like isokern's own in all but its path.
mod imitation {
    #[derive(Clone, Copy, isokern::DeviceType)]
    pub struct Specialized<T> {
        pub specialized_value: T,
    }
}

#[kernel]
fn add_both(_: Item, sum: &mut u32, a: imitation::Specialized<u32>, b: Specialized<u32>) {
    *sum = a.specialized_value + b.get();
}

#[test]
fn only_the_real_type_is_specialised() {
    let Some((device, spy)) = Spy::default().open(&options()) else { return };
    for (a, b, compilations) in [(1, 10, 1), (2, 10, 1), (2, 20, 2)] {
        let (first, second) =
            (imitation::Specialized { specialized_value: a }, Specialized::new(b));
        let sum = device.collect(1, |view| device.launch::<add_both>(1, (view, first, second)));
        assert_eq!((sum.unwrap(), spy.compilations.load(SeqCst)), (vec![a + b], compilations));
    }
}
