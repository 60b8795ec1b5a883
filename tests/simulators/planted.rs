use crate::support::{Compile, all_planted, devices, edited, installed};
use isokern::prelude::*;
use isokern::{Error, Failure, Target};
use isokern_backend_hip::{SPILL_SCALARS_TO_MEMORY, compile_with, spill_workaround};
use isokern_pipelines::{Options, Pipeline};
use isokern_runtime::Source;
use isokern_simulator::{CUDA, HIP};
use isokern_test_support::{compile_plainly, planted};
use isokern_test_support::{cpu, failure, is_child, options, or_skip, rerun_in_child, skip};

#[track_caller]
fn assert_finds<T>(outcome: Result<T, Error>, words: &[&str]) {
    let message = failure(outcome);
    assert!(words.iter().all(|it| message.contains(it)), "{message}");
}

#[test]
fn a_fused_multiply_add() {
    #[gpu_hd]
    fn square_plus([a, b]: [f32; 2]) -> f32 {
        a * a + b
    }

    let fusing: Compile = |it, source| {
        let text = &source.text.replace("#pragma clang fp contract(off)", "");
        it.compile(Source { text, fast_math: true, ..source })
    };
    let input = [[1.0 + 1.0 / 4096.0, -1.0 - 1.0 / 2048.0]];
    for (right, wrong) in devices(&options()).zip(all_planted(fusing)) {
        assert_eq!(map!(&right, square_plus, &input).unwrap(), [0.0]);
        assert_eq!(map!(&wrong, square_plus, &input).unwrap(), [1.0 / 4096.0 / 4096.0]);
    }
    for device in installed().step_by(2) {
        let refusal = planted(device, &options().self_test(true), fusing).unwrap_err();
        assert!(matches!(refusal.failure(), Failure::Inexact { .. }), "{refusal}");
    }
}

#[test]
fn an_address_out_of_bounds() {
    // SAFETY: it is not sound, and runs only in simulators, which refuse the read.
    #[kernel(unsafe(unchecked_indexing))]
    fn read(_: Item, value: &mut u32, values: &[u32], index: usize) {
        *value = values[index];
    }

    for device in devices(&options()) {
        let values = device.upload(&[7; 5]).unwrap();
        let read = |at| device.collect(1, |out| device.launch::<read>(1, (out, values.view(), at)));
        for index in [5, 1 << 20, usize::MAX] {
            assert_finds(read(index), &["thread 0 reads 4 bytes outside its global memory"]);
        }
        assert_eq!(read(4).unwrap(), [7]);
    }
}

#[kernel]
fn reverse(block: Block, #[shared] tile: &mut [u32; 256], out: &mut [u32; 256], from: &[u32; 256]) {
    block.for_each_mut(&mut *tile, |i, own| *own = from[i & 255]);
    block.for_each_mut(out, |i, own| *own = tile[!i & 255]);
}

fn reversed(device: &Device) -> Result<Vec<u32>, Error> {
    let input = device.upload(&[std::array::from_fn(|i| i as u32)])?;
    let output = device.collect(1, |out| device.launch::<reverse>(1, (out, input.view())));
    output.map(Vec::into_flattened)
}

#[test]
fn a_removed_barrier() {
    let no_barriers = all_planted(|it, source| edited(it, source, ["__syncthreads();", ";"]));
    for (right, wrong) in devices(&options()).zip(no_barriers) {
        assert_eq!(reversed(&right).unwrap(), Vec::from_iter((0..256).rev()));
        assert_finds(reversed(&wrong), &["block 0: ", "shared memory"]);
    }
}

#[test]
fn a_removed_barrier_of_a_group() {
    let no_barriers: Compile = |it, source| edited(it, source, ["__syncwarp(rs_lanes);", ";"]);
    for device in installed().filter(|(simulator, _)| simulator.name.starts_with("cuda")) {
        let run = |compile: Compile| reversed(&planted(device, &options().block_size(8), compile)?);
        assert_eq!(run(|it, source| it.compile(source)).unwrap(), Vec::from_iter((0..256).rev()));
        assert_finds(run(no_barriers), &["block 0: ", "shared memory"]);
    }
}

/// The first warp reads nothing that the others have yet to write, and its result is right.
#[test]
fn a_removed_barrier_that_changes_no_value_here() {
    #[kernel]
    fn spread(block: Block, #[shared] tile: &mut [u32; 256], out: &mut [u32; 256], seed: u32) {
        block.for_each_mut(&mut *tile, |i, own| *own = seed ^ i as u32);
        block.for_each_mut(out, |i, own| *own = tile[i & 15]);
    }

    for device in all_planted(|it, source| edited(it, source, ["__syncthreads();", ";"])) {
        let outcome = device.collect(1, |out| device.launch::<spread>(1, (out, 1)));
        assert_finds(outcome, &["a race: ", "shared memory", "no barrier between them"]);
    }
}

#[test]
fn a_read_of_shared_memory_that_nothing_wrote() {
    for device in all_planted(|it, source| {
        let unwritten = "{ __shared__ u32 extra[64]; \
            if (((volatile u32*)extra)[threadIdx.x & 63] == 7) extra[0] = 1; } __syncthreads();";
        edited(it, source, ["__syncthreads();", unwritten])
    }) {
        assert_finds(reversed(&device), &["of shared memory, which nothing has written"]);
    }
}

#[test]
fn a_race_in_global_memory() {
    #[kernel]
    fn write(item: Item, cells: Scatter<'_, u32>, period: usize) {
        // SAFETY: with a short period it is not sound, and runs only in simulators.
        unsafe { cells.write(item.index() % period, item.index() as u32) };
    }

    for device in devices(&options().block_size(128)) {
        let write = |period| device.collect(256, |all| device.launch::<write>(256, (all, period)));
        assert_eq!(write(256).unwrap(), Vec::from_iter(0..256));
        assert_finds(write(128), &["block 1: a race: ", "another block uses it too"]);
        assert_finds(write(64), &["block 0: a race: thread 64 writes", "no barrier between them"]);
    }
}

#[test]
fn an_unknown_instruction_is_named() {
    for device in all_planted(|it, source| {
        let odd = if it.target() == Target::Cuda { "pmevent 1;" } else { "s_dcache_wb" };
        edited(it, source, ["__syncthreads();", &format!("asm volatile(\"{odd}\");")])
    }) {
        let odd = if device.info().warp_width == 32 { "`pmevent" } else { "`s_dcache_wb" };
        assert_finds(reversed(&device), &["the simulator does not know ", odd]);
    }
}

/// The fault depends on how registers happen to be allocated. So the fixture keeps a source that
/// shows it: what commit fabd157 printed for `decode_page` in blocks of 1024, with the ticket added.
#[test]
fn hiprtc_without_the_workaround() {
    fn known_source(source: Source<'_>) -> Source<'_> {
        let is_decoder = source.entry == "isokern_decode_page";
        let text = if is_decoder { include_str!("fixtures/miscompiled.hip") } else { source.text };
        Source { text, ..source }
    }

    let Some(workaround) = or_skip("hiprtc", spill_workaround()) else { return };
    if workaround.is_empty() {
        return skip("the fault of hiprtc", "this version does not have it");
    }
    let (decoder, cpu) = (Pipeline::named("tpc-decode").unwrap(), cpu(&options()));
    let agrees = |compile: Compile| {
        let device = planted((&HIP, 0), &options().block_size(1024), compile).unwrap();
        decoder.samples().iter().all(|(_, input)| {
            let run = |device| decoder.run(device, input, &Options::default());
            let expected = run(&cpu).unwrap().arrays;
            let found = run(&device).inspect_err(|error| println!("{error}"));
            found.is_ok_and(|it| it.arrays.differences(&expected).is_empty())
        })
    };
    assert!(!agrees(|_, source| Ok(compile_with(known_source(source), "gfx90a", &[])?.binary)));
    assert!(agrees(|hiprtc, source| hiprtc.compile(known_source(source))));
    assert!(agrees(|_, source| {
        Ok(compile_with(known_source(source), "gfx90a", spill_workaround()?)?.binary)
    }));
    assert!(agrees(|_, source| {
        Ok(compile_with(known_source(source), "gfx90a", SPILL_SCALARS_TO_MEMORY)?.binary)
    }));
}

/// As NVIDIA's OpenCL may compile. It has a process of its own, since NVRTC keeps the workaround's setting.
#[test]
fn the_self_test_refuses_nvrtc_without_the_workaround() {
    let Some(_) = or_skip("NVRTC", CUDA.devices()) else { return };
    if !is_child() {
        rerun_in_child(&[]);
        return;
    }
    let plainly: Compile = |_, source| compile_plainly((&CUDA, 0), source.text, "--fmad=false");
    let options = options().self_test(true);
    assert_finds(planted((&CUDA, 0), &options, plainly), &["`a + i < a`", "open `cuda`"]);
    planted((&CUDA, 0), &options, |nvrtc, source| nvrtc.compile(source)).unwrap();
}

/// No kernel has them, since NVRTC's are turned off. The simulator keeps them to show that fault.
#[test]
fn dot_products_of_nvidia() {
    #[gpu_hd]
    fn marked(word: u32) -> u32 {
        word ^ 7777
    }

    let Some(_) = or_skip("NVRTC", CUDA.devices()) else { return };
    for (name, expected) in [
        ("dp4a.u32.u32", 5 + 2 * 6 + 3 * 7 + 255 * 8),
        ("dp4a.s32.u32", 5 + 2 * 6 + 3 * 7 - 8),
        ("dp2a.lo.u32.u32", 0x0201 * 5 + 0xFF03 * 6),
        ("dp2a.hi.s32.u32", 0x0201 * 7 - 0xFD * 8_i32),
    ] {
        let device = planted((&CUDA, 0), &options(), move |own, source| {
            let dot = format!(r#"asm("{name} %0, 0xFF030201, 0x08070605, 100;" : "=r"(sum));"#);
            edited(own, source, ["7777u", &format!("[] {{ u32 sum; {dot} return sum; }}()")])
        });
        let found = map!(&device.unwrap(), marked, &[0]).unwrap();
        assert_eq!(found, [(expected + 100) as u32], "{name}");
    }
}

#[test]
fn auto_picks_no_simulator() {
    let device = Device::open_with("auto", &options()).unwrap();
    assert!(!device.info().backend.contains("simulated"));
}
