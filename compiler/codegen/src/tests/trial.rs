use super::arithmetic::Number;
use super::interpreter::Interpreter;
use super::random::{self, UNITS, interesting};
use super::value::Value;
use crate::ir::{Module, Scalar, Type, TypeId, Unit};
use crate::{PrintOptions, Program, Status, Target, passes, print};
use fastrand::Rng;
use isokern_runtime::{Backend, Code, Dispatch, Source};

/// Where the data starts in each buffer, in bytes.
const OFFSET: usize = 24;

/// A random kernel with its input.
pub struct Trial {
    name: String,
    module: Module,
    is_narrow: bool,
    is_serial: bool,
    block_size: Option<u32>,
    /// The type and the contents of the output, and then of the input.
    buffers: [(TypeId, Vec<u8>); 2],
}

#[derive(Debug, PartialEq)]
pub struct Outcome {
    /// What each unit has written, unless it failed.
    output: Vec<Option<Vec<Number>>>,
    /// The lowest unit that failed, and the line and values of its check.
    pub failure: Option<(u64, u32, Vec<u64>)>,
}

impl Trial {
    /// Odd seeds give block kernels.
    pub fn new(seed: u64) -> Self {
        let mut module = random::kernel(seed, [Unit::Item, Unit::Block][seed as usize % 2]);
        let (types, mut rng) = (&mut module.types, Rng::with_seed(seed));
        let buffers = [0, 1].map(|slot| {
            let pointer = types.fields(module.entry.arguments)[slot].ty;
            let Type::Pointer(element) = types[pointer] else { unreachable!() };
            let ty = types.intern(Type::Array { element, len: UNITS as u64 });
            let mut bytes = vec![0; types.layout(ty).size];
            Value::build(types, ty, 0, &mut |scalar, at| {
                let bits = interesting(&mut rng, scalar);
                bytes[at..][..scalar.size()].copy_from_slice(&bits.to_le_bytes()[..scalar.size()]);
                bits
            });
            (ty, bytes)
        });
        Self {
            name: format!("seed {seed}"),
            module,
            buffers,
            is_narrow: seed % 4 >= 2,
            is_serial: false,
            block_size: None,
        }
    }

    pub fn serial(self) -> Self {
        Self { name: format!("{}, serial", self.name), is_serial: true, ..self }
    }

    /// Printed for that block size alone.
    pub fn exactly(self, threads: u32) -> Self {
        Self { block_size: Some(threads), ..self }
    }

    fn options(&self) -> PrintOptions {
        PrintOptions {
            max_block_size: self.block_size.unwrap_or(256),
            exact_block_size: self.block_size.is_some(),
            min_resident_blocks: 0,
            fast_math: false,
            narrow_indices: self.is_narrow,
            serial: self.is_serial,
            is_for_gpu: false,
            has_warps: false,
        }
    }

    fn prepared(&self, target: Target) -> passes::Prepared {
        passes::run(self.module.clone(), target, &self.options(), None, &mut |_, _| {})
            .unwrap_or_else(|error| panic!("{}: {error}", self.name))
    }

    pub fn program(&self, target: Target) -> Program {
        print::kernel(self.prepared(target), target, &self.options())
    }

    pub fn expected(&self) -> Outcome {
        self.interpret(&self.module, |interpreter, [shared, index, count], buffers| {
            let arguments = interpreter.allocate(Value::Parts(buffers.to_vec()));
            vec![Value::Pointer(vec![arguments]), shared, index, count]
        })
    }

    pub fn check_passes(&self) {
        // It has all the passes of the others, and one more.
        let module = self.prepared(Target::Hip).module;
        let outcome = self.interpret(&module, |interpreter, launch, buffers| {
            let mailbox = Value::Pointer(vec![interpreter.allocate(Value::Undefined)]);
            let share = Value::Number((Scalar::U64, 1));
            [&[Value::Undefined], &launch[..], &[share, mailbox], &buffers].concat()
        });
        assert!(outcome == self.expected(), "{}:\n{}", self.name, self.program(Target::Hip).text);
    }

    fn interpret(
        &self,
        module: &Module,
        arguments: impl Fn(&mut Interpreter<'_>, [Value; 3], [Value; 2]) -> Vec<Value>,
    ) -> Outcome {
        let mut interpreter = Interpreter::new(module);
        let decode = |(ty, bytes): &(_, Vec<u8>)| Value::decode(&module.types, *ty, bytes);
        let cells = self.buffers.each_ref().map(|buffer| interpreter.allocate(decode(buffer)));
        let (mut failure, mut output) = (None, Vec::new());
        for unit in 0..UNITS {
            let shared = interpreter.allocate(Value::zero(&module.types, module.entry.shared));
            let [index, count] = [unit, UNITS].map(|n| Value::Number((Scalar::U64, n as u64)));
            let launch = [Value::Pointer(vec![shared]), index, count];
            let buffers = cells.map(|cell| Value::Pointer(vec![cell, 0]));
            let arguments = arguments(&mut interpreter, launch, buffers);
            let _ = interpreter.call(module.entry.function, arguments);
            let failed =
                interpreter.failures.pop().map(|(line, values)| (unit as u64, line, values));
            output
                .push(failed.is_none().then(|| interpreter.memory.at(&[cells[0], unit]).numbers()));
            failure = failure.or(failed);
        }
        Outcome { output, failure }
    }

    pub fn check_on(&self, device: &dyn Backend, target: Target, block_sizes: &[u32]) {
        let (program, expected) = (self.program(target), self.expected());
        let context = format!("{}:\n{}", self.name, program.text);
        let source = Source { text: &program.text, entry: &program.entry, fast_math: false };
        let module = device.load(Code::Source(source)).unwrap_or_else(|e| panic!("{context}\n{e}"));

        for &block_size in block_sizes {
            let [output, input] =
                self.buffers.each_ref().map(|b| [&[0; OFFSET], &b.1[..]].concat());
            let mut contents = [vec![0; Status::SIZE], output, input];
            let memory = contents.each_ref().map(|bytes| device.allocate(bytes.len()).unwrap());
            let blocks = match self.module.entry.unit {
                Unit::Item if self.is_serial => 3,
                Unit::Item => UNITS.div_ceil(block_size as usize),
                Unit::Block | Unit::Thread => UNITS,
            };
            let dispatch = Dispatch {
                blocks: blocks as u64,
                block_size,
                parameters: &[0, UNITS, UNITS, 2, OFFSET, OFFSET]
                    .map(|n| (n as u64).to_le_bytes())
                    .concat(),
                buffers: &memory.each_ref().map(|memory| Some(&**memory)),
                offsets: &[0, OFFSET, OFFSET],
            };
            // SAFETY: each copy is of a whole allocation, and the dispatch is as `Program` asks.
            unsafe {
                memory.iter().zip(&contents).for_each(|(m, bytes)| m.write(0, bytes).unwrap());
                module.run(&dispatch).unwrap_or_else(|error| panic!("{context}\n{error}"));
                memory
                    .iter()
                    .zip(&mut contents)
                    .for_each(|(m, bytes)| m.read(0, &mut bytes[..]).unwrap());
            }

            let output =
                Value::decode(&self.module.types, self.buffers[0].0, &contents[1][OFFSET..]);
            // A serial thread leaves the rest of its items once one has failed.
            let stops = self.is_serial && self.module.entry.unit == Unit::Item;
            let units = expected.output.iter().take_while(|it| !stops || it.is_some());
            for (found, expected) in
                output.numbers().chunks(output.numbers().len() / UNITS).zip(units)
            {
                let is_right = expected.as_ref().is_none_or(|expected| found == expected);
                assert!(is_right, "{found:?}, not {expected:?}: {block_size} threads, {context}");
            }
            let found =
                Status::read(&contents[0]).map(|Status { check, unit, mut values, .. }| {
                    values.truncate(expected.failure.as_ref().map_or(0, |it| it.2.len()));
                    (unit, program.checks[check].location.line, values)
                });
            assert_eq!(found, expected.failure, "{block_size} threads, {context}");
        }
    }
}
