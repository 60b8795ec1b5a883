//! What a batch runs: each of its programs, natively, on the CPU backend and on each device.

use crate::generate::draw;
pub use crate::state::{SELECTOR, State};
use crate::state::{Variable, states};
use crate::verdict::Verdict;
use crate::{Bench, header};
use anyhow::Result;
use clap::Parser;
use isokern::{Device, DeviceOptions, Error, Failure, Header, KernelHandle, LanguageError, Target};
use std::time::Duration;
use std::{panic, process, thread};

/// Inputs for each program.
const INPUTS: u64 = 64;

/// A miscompiled loop may never end.
const PATIENCE: Duration = Duration::from_secs(600);

/// What a launch wrote.
#[derive(Default)]
pub struct Outputs {
    /// The variables of each item or block.
    pub states: Vec<State>,
    /// The other output of each block, as text.
    pub tiles: Vec<String>,
    /// The cells that all blocks update, as text.
    pub totals: String,
}

/// Runs the batch's kernel on a device.
pub type Launch = fn(&Device, &[State]) -> Result<Outputs, Error>;

/// Calls a function, without its marks where that must give the same.
pub type Native = Option<fn(State) -> State>;

/// The `main` of a batch, which prints verdicts. It fails only if no one program can be blamed.
///
/// If the generator refuses some of the kernels in `alone`, only those get a verdict.
pub fn main(
    programs: usize,
    alone: &[KernelHandle],
    native: Native,
    launch: Launch,
    exported: Option<Header>,
) -> Result<()> {
    thread::spawn(|| {
        thread::sleep(PATIENCE);
        eprintln!("the batch did not end within {PATIENCE:?}");
        process::exit(1);
    });
    let refusals = alone.iter().map(refusal).enumerate();
    let refusals = Vec::from_iter(refusals.filter_map(|(index, it)| Some(it?.line(index))));
    if !refusals.is_empty() {
        println!("{}", refusals.join("\n"));
        return Ok(());
    }

    let bench = Bench::parse();
    let strategy = states();
    let mut inputs: Vec<_> = (0..INPUTS).map(|index| draw(&strategy, bench.seed, index)).collect();
    let cpu = Device::open_with("cpu", &DeviceOptions::new().threads(1).self_test(false))?;
    let users_source = exported.as_ref().map(header::users_source).transpose()?;
    let mut devices = Vec::new();
    for &subject in &bench.devices {
        // Two are enough for both architectures, and a header knows nothing of blocks.
        let sizes = if exported.is_some() { 2 } else { usize::MAX };
        for &size in subject.block_sizes().iter().take(sizes) {
            let device = bench.open_for(subject, size, users_source.clone())?;
            devices.push((format!("{subject} with blocks of {size}"), device));
        }
    }

    for program in 0..programs {
        inputs.iter_mut().for_each(|input| input[SELECTOR] = program as u64);
        let expected = Expected::of(&inputs, |inputs| launch(&cpu, inputs))?;
        let mut difference = native.and_then(|native| expected.difference_from_call(native));
        for (name, device) in &devices {
            if difference.is_none() {
                let found = match exported {
                    Some(_) => expected.difference_through_header(device)?,
                    None => expected.difference(|inputs| launch(device, inputs))?,
                };
                difference = found.map(|found| format!("on {name}, {found}"));
            }
        }
        println!("{}", difference.map_or(Verdict::Agreed, Verdict::Differed).line(program));
    }
    Ok(())
}

fn refusal(kernel: &KernelHandle) -> Option<Verdict> {
    let Ok(source) = panic::catch_unwind(panic::AssertUnwindSafe(|| kernel.source(Target::Cuda)))
    else {
        return Some(Verdict::Broke("the generator panics".into()));
    };
    let error = source.err()?;
    Some(match error.failure() {
        Failure::Language(LanguageError::Unsupported { .. }) => {
            Verdict::RefusedByGenerator(error.to_string())
        }
        _ => Verdict::Broke(error.to_string()),
    })
}

/// What the CPU backend makes of one program.
struct Expected {
    passing: Vec<State>,
    outputs: Outputs,
    failing: Vec<State>,
    /// Launches that fail: one input for each different failure, and all inputs together.
    failures: Vec<(Vec<State>, Failure)>,
}

impl Expected {
    fn of(inputs: &[State], launch: impl Fn(&[State]) -> Result<Outputs, Error>) -> Result<Self> {
        let (mut passing, mut failing) = (Vec::new(), Vec::new());
        let mut failures: Vec<(Vec<State>, Failure)> = Vec::new();
        for &input in inputs {
            let Err(failure) = checked(launch(&[input]))? else {
                passing.push(input);
                continue;
            };
            failing.push(input);
            if failures.iter().all(|(_, known)| *known != failure) {
                failures.push((vec![input], failure));
            }
        }
        failures.extend(checked(launch(inputs))?.err().map(|it| (inputs.to_vec(), it)));
        Ok(Self { outputs: launch(&passing)?, passing, failing, failures })
    }

    fn difference_from_call(&self, native: fn(State) -> State) -> Option<String> {
        let loud = panic::take_hook();
        panic::set_hook(Box::new(|_| {}));
        let call = |&input: &State| panic::catch_unwind(|| native(input)).ok();
        let mut passing = self.passing.iter().zip(&self.outputs.states);
        let wrong = passing.find_map(|(input, found)| match call(input) {
            Some(expected) => Some(differing_variables(found, &expected)? + &given(input)),
            None => Some(format!("a panic is missed {}", given(input))),
        });
        let needless = self.failing.iter().find(|input| call(input).is_some());
        panic::set_hook(loud);
        let needless = needless.map(|input| format!("only it fails, {}", given(input)));
        wrong.or(needless).map(|difference| format!("on cpu, {difference}"))
    }

    fn difference_through_header(&self, device: &Device) -> Result<Option<String>> {
        // In one launch, so that lanes which fail run beside those which pass.
        let inputs = [&self.passing[..], &self.failing].concat();
        let mut results = header::call(device, &inputs)?.into_iter().enumerate();
        Ok(results.find_map(|(row, found)| {
            let difference = match (found, self.outputs.states.get(row)) {
                (Some(found), Some(expected)) => differing_variables(&found, expected)?,
                (Some(_), None) => "a failure is missed, ".to_owned(),
                (None, Some(_)) => "only it fails, ".to_owned(),
                (None, None) => return None,
            };
            Some(difference + &given(&inputs[row]))
        }))
    }

    fn difference(
        &self,
        launch: impl Fn(&[State]) -> Result<Outputs, Error>,
    ) -> Result<Option<String>> {
        let found = match checked(launch(&self.passing))? {
            Ok(found) => found,
            Err(failure) => return Ok(Some(format!("only it fails: {failure}"))),
        };
        let expected = &self.outputs;
        for (row, input) in self.passing.iter().enumerate() {
            let variables = differing_variables(&found.states[row], &expected.states[row]);
            let tiles = || differing_array(found.tiles.get(row)?, &expected.tiles[row]);
            if let Some(difference) = variables.or_else(tiles) {
                return Ok(Some(difference + &given(input)));
            }
        }
        if found.totals != expected.totals {
            return Ok(Some(format!("the totals are {}, not {}", found.totals, expected.totals)));
        }
        for (inputs, expected) in &self.failures {
            let cause =
                if let [input] = &inputs[..] { given(input) } else { "on all inputs".into() };
            match checked(launch(inputs))? {
                Ok(_) => return Ok(Some(format!("`{expected}` is missed, {cause}"))),
                Err(found) if !is_same(&found, expected) => {
                    return Ok(Some(format!(
                        "the failure is `{found}`, not `{expected}`, {cause}"
                    )));
                }
                Err(_) => {}
            }
        }
        Ok(None)
    }
}

/// Tells a failed check, which is a result, from every other error.
fn checked(launched: Result<Outputs, Error>) -> Result<Result<Outputs, Failure>> {
    match launched {
        Err(error) if matches!(error.failure(), Failure::Check { .. }) => {
            Ok(Err(error.failure().clone()))
        }
        launched => Ok(Ok(launched?)),
    }
}

/// Whether a device names the CPU's item, line and check. The CPU may add to a message of `core`,
/// and may list several lines that call it.
fn is_same(found: &Failure, on_cpu: &Failure) -> bool {
    let (Some((item, place, message)), Some(cpu)) = (parts(found), parts(on_cpu)) else {
        return false;
    };
    let others = cpu.2.split_once(" (or at ").map_or("", |(_, it)| it.trim_end_matches(')'));
    let mut places = others.split(", ").chain([cpu.1.as_str()]);
    // rustc breaks the lines of an assertion's text otherwise than a macro's `to_string`.
    let words = |text: &str| text.split_whitespace().collect::<String>();
    item == cpu.0 && places.any(|it| it == place) && words(cpu.2).starts_with(&words(message))
}

/// The item, the place and the message of a failed check.
fn parts(failure: &Failure) -> Option<(usize, String, &str)> {
    let Failure::Check { item, file, line, message, .. } = failure else { return None };
    Some((*item, format!("{file}:{line}"), message))
}

fn differing_variables(found: &State, expected: &State) -> Option<String> {
    let differs = |it: &Variable| found[it.words()] != expected[it.words()];
    let tell =
        |it: Variable| format!("{it} is {}, not {}, ", it.value_in(found), it.value_in(expected));
    (found != expected).then(|| Variable::all().filter(differs).map(tell).collect())
}

fn differing_array(found: &str, expected: &str) -> Option<String> {
    let mut arrays = found.split("], ").zip(expected.split("], "));
    let (found, expected) = arrays.find(|(found, expected)| found != expected)?;
    Some(format!("the output is\n{found}], not\n{expected}], "))
}

/// One line for each variable.
fn given(input: &State) -> String {
    let line = |variable: Variable| format!("\nlet mut {variable} = {};", variable.value_in(input));
    Variable::all().map(line).fold("given".to_owned(), |text, line| text + &line)
}
