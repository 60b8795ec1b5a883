//! The files of a batch.

use crate::Form;
use crate::program::{Genre, Program};
use crate::state::{SELECTOR, Variable};

const LIBRARY: &str = include_str!("../library.rs");
const BLOCK_LIBRARY: &str = include_str!("../block_library.rs");

/// The root of the crate.
pub const ROOT: &str = "batch.rs";
/// With a program's index, the name of its module. Errors name that, which tells whose they are.
pub const MARKED: &str = "program";
/// The same for its twin.
pub const PLAIN: &str = "twin";

/// Names and contents. The programs are of one genre.
///
/// With `alone`, each function is also a kernel, so that the generator can refuse them one by one.
pub fn files(programs: &[&Program], alone: bool, form: Form) -> Vec<(String, String)> {
    let of_blocks = programs[0].genre == Genre::Block;
    let (parameters, arguments) = match of_blocks {
        true => (
            ", block: Block, shared: &mut Tiles, out: &mut Tiles, totals: Totals<'_>",
            ", block, shared, out, totals",
        ),
        false => ("", ""),
    };
    let mut files = Vec::new();
    let [mut modules, mut arms, mut plain_arms, mut handles] = [const { String::new() }; 4];
    for (index, program) in programs.iter().enumerate() {
        let (marked, plain) = (format!("{MARKED}{index}"), format!("{PLAIN}{index}"));
        modules += &format!("mod {marked};\n");
        files.push((format!("{marked}.rs"), program.module()));
        arms += &format!("{index} => {marked}::program(variables{arguments}),\n");
        if let Some(twin) = program.twin() {
            // The attributes read the crate's modules, where unmarked namesakes would raise doubts.
            modules += &format!("mod {plain} {{ include!(\"{plain}.rs\"); }}\n");
            files.push((format!("{plain}.rs"), twin));
            if program.settled {
                plain_arms += &format!("{index} => {plain}::program(&mut variables),\n");
            }
        }
        if alone && !of_blocks {
            modules += &format!(
                "#[kernel] fn alone{index}(_: Item, all: &mut Variables) {{ {marked}::program(all) }}\n"
            );
            handles += &format!("isokern::KernelHandle::of::<alone{index}>(),");
        }
    }

    let (launch, native) = match of_blocks {
        true => (BLOCK_LIBRARY.to_owned(), "None"),
        false => (item_launch(&plain_arms, form), "Some(native)"),
    };
    let exported = match form {
        Form::Header if !of_blocks => {
            r#"Some(isokern::Header::new("exported").function("run", isokern::device_fn!(run_item)))"#
        }
        _ => "None",
    };
    let [fields, loads, stores] = [Variable::field, Variable::load, Variable::store]
        .map(|code| Variable::all().map(code).collect::<String>());
    let root = format!(
        "{LIBRARY}{launch}{modules}
        #[derive(Clone, Copy, DeviceType)]
        struct Variables {{ {fields} }}

        #[gpu_hd]
        fn load(state: &State) -> Variables {{ Variables {{ {loads} }} }}

        #[gpu_hd]
        fn store(variables: &Variables) -> State {{
            let mut state = [0; {SELECTOR} + 1];
            {stores}
            state
        }}

        #[gpu_hd]
        fn run(selector: u64, variables: &mut Variables{parameters}) {{
            match selector {{ {arms} _ => unreachable!() }}
        }}

        fn main() -> impl std::process::Termination {{
            isokern::harness::main({}, &[{handles}], {native}, launch, {exported})
        }}",
        programs.len(),
    );
    files.push((ROOT.to_owned(), root));
    files
}

fn item_launch(plain_arms: &str, form: Form) -> String {
    let states = match form {
        Form::Kernel | Form::Header => "map!(device, run_item, inputs)?",
        Form::Uniform => {
            "{
                #[kernel]
                fn uniform(_: Item, result: &mut State, input: State) { *result = run_item(input) }

                let run = |&input| device.collect(1, |it| device.launch::<uniform>(1, (it, input)));
                inputs.iter().map(run).collect::<Result<Vec<_>, _>>()?.concat()
            }"
        }
    };
    format!(
        "#[gpu_hd]
        fn run_item(state: State) -> State {{
            let mut variables = load(&state);
            run(state[{SELECTOR}], &mut variables);
            store(&variables)
        }}

        fn native(state: State) -> State {{
            let mut variables = load(&state);
            match state[{SELECTOR}] {{ {plain_arms} other => run(other, &mut variables) }}
            store(&variables)
        }}

        fn launch(device: &Device, inputs: &[State]) -> Result<Outputs, isokern::Error> {{
            Ok(Outputs {{ states: {states}, ..Outputs::default() }})
        }}\n"
    )
}
