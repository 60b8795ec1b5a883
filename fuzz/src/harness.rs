//! What a batch runs: each of its programs, natively and on each device.

use crate::Bench;
use crate::generate::draw;
pub use crate::state::State;
use crate::state::{SELECTOR, Variable, states};
use anyhow::Result;
use clap::Parser;
use isokern::{Device, Error, Failure};
use std::time::Duration;
use std::{panic, process, thread};

/// Inputs for each program.
const INPUTS: u64 = 64;

/// A miscompiled loop may never end.
const PATIENCE: Duration = Duration::from_secs(600);

/// Starts the line on which a batch names the first program that differs.
pub(crate) const DIFFERS: &str = "differs: ";

/// Runs the batch's kernel on a device.
pub type Launch = fn(&Device, &[State]) -> Result<Vec<State>, Error>;

/// The `main` of a batch. It fails only if no one program can be blamed.
pub fn main(programs: u64, native: fn(State) -> State, launch: Launch) -> Result<()> {
    thread::spawn(|| {
        thread::sleep(PATIENCE);
        eprintln!("the batch did not end within {PATIENCE:?}");
        process::exit(1);
    });
    let bench = Bench::parse();
    let strategy = states();
    let mut inputs: Vec<_> = (0..INPUTS).map(|index| draw(&strategy, bench.seed, index)).collect();
    let devices = bench.devices.iter().map(|&it| bench.open(it)).collect::<Result<Vec<_>>>()?;

    for program in 0..programs {
        inputs.iter_mut().for_each(|input| input[SELECTOR] = program);
        let expected = Expected::of(native, &inputs);
        for (subject, device) in bench.devices.iter().zip(&devices) {
            if let Some(difference) = expected.difference(|inputs| launch(device, inputs))? {
                println!("{DIFFERS}{program} on {subject}, {difference}");
                return Ok(());
            }
        }
    }
    Ok(())
}

/// What rustc makes of one program.
#[derive(Default)]
struct Expected {
    inputs: Vec<State>,
    outputs: Vec<State>,
    /// An input on which it panics.
    fatal: Option<State>,
}

impl Expected {
    fn of(native: fn(State) -> State, inputs: &[State]) -> Self {
        let mut expected = Self::default();
        let loud = panic::take_hook();
        panic::set_hook(Box::new(|_| {}));
        for &input in inputs {
            if let Ok(output) = panic::catch_unwind(|| native(input)) {
                expected.inputs.push(input);
                expected.outputs.push(output);
            } else {
                expected.fatal = Some(input);
            }
        }
        panic::set_hook(loud);
        expected
    }

    fn difference(
        &self,
        launch: impl Fn(&[State]) -> Result<Vec<State>, Error>,
    ) -> Result<Option<String>> {
        let found = match launch(&self.inputs) {
            Ok(found) => found,
            Err(error) if is_check(&error) => return Ok(Some(format!("only it fails: {error}"))),
            Err(error) => return Err(error.into()),
        };
        if let Some(row) = (0..self.inputs.len()).find(|&row| found[row] != self.outputs[row]) {
            let (found, expected) = (&found[row], &self.outputs[row]);
            let differs = |it: &Variable| found[it.words()] != expected[it.words()];
            let results: String = Variable::all()
                .filter(differs)
                .map(|it| {
                    format!("{it} is {}, not {}, ", it.value_in(found), it.value_in(expected))
                })
                .collect();
            return Ok(Some(results + &given(&self.inputs[row])));
        }
        let Some(fatal) = self.fatal else { return Ok(None) };
        match launch(&[fatal]) {
            Ok(_) => Ok(Some(format!("a panic is missed {}", given(&fatal)))),
            Err(error) if is_check(&error) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }
}

fn is_check(error: &Error) -> bool {
    matches!(error.failure(), Failure::Check { .. })
}

/// One line for each variable.
fn given(input: &State) -> String {
    let line = |variable: Variable| format!("\nlet mut {variable} = {};", variable.value_in(input));
    Variable::all().map(line).fold("given".to_owned(), |text, line| text + &line)
}
