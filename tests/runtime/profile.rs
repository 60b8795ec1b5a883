use crate::kernels::copy;
use crate::spy::{RUN_TIME, Spy};
use crate::support::assert_works;
use isokern::{Activity, Device};
use isokern_test_support::{all_devices, cpu, options};
use serde_json::Value;
use std::thread;

fn work(device: &Device) {
    let (from, mut to) = (device.upload(&[1; 100]).unwrap(), device.zeroed(100).unwrap());
    device.launch::<copy>(100, (to.view_mut(), from.view())).unwrap();
    device.queue().unwrap().launch::<copy>(100, (to.view_mut(), from.view())).unwrap();
    to.read_into(0, &mut [0; 10]).unwrap();
}

#[test]
fn every_launch_and_copy_is_counted_once_profiling_is_on() {
    for device in all_devices(&options().profile(true)) {
        work(&device);
        let profile = device.profile();
        let rows =
            profile.rows().iter().map(|row| (row.activity, row.kernel, row.calls, row.bytes));
        let kernel = Some("runtime::kernels::copy");
        let mut expected = vec![
            (Activity::Upload, None, 1, 400),
            (Activity::Compile, kernel, 1, 0),
            (Activity::Launch, kernel, 2, 1600),
            (Activity::Download, None, 1, 40),
        ];
        expected.retain(|row| row.0 != Activity::Compile || device.info().backend != "cpu");
        assert_eq!(rows.collect::<Vec<_>>(), expected);
    }
    let device = cpu(&options());
    work(&device);
    assert_eq!(device.profile().rows(), []);
}

#[test]
fn the_table_shows_what_the_backend_tells() {
    let split_in_two = options().profile(true).block_size(20).max_threads(20);
    let Some((device, _)) = Spy::default().open(&split_in_two) else { return };
    work(&device);
    let profile = device.profile();
    assert_eq!(profile.rows()[2].device_time, Some(4 * RUN_TIME));

    let table = profile.to_string();
    let heading = table.lines().next().unwrap();
    assert!(heading.ends_with("registers  spilled  work on cuda:0 (emulated, warp 32)"), "{table}");
    let row = table.lines().find(|line| line.ends_with("launch runtime::kernels::copy")).unwrap();
    let cells: Vec<_> = row.split_whitespace().collect();
    assert_eq!((cells[0], &cells[2..7]), ("2", &["1.000", "1600", "0.00", "24", "8"][..]));
}

#[test]
fn the_trace_has_a_track_for_each_thread() {
    let device = cpu(&options().profile(true));
    work(&device);
    let awkward = "a \"quoted\"\\\nname";
    thread::scope(|scope| {
        thread::Builder::new()
            .name(awkward.into())
            .spawn_scoped(scope, || assert_works(&device))
            .unwrap();
    });
    let mut text = Vec::new();
    device.profile().write_trace(&mut text).unwrap();

    let trace: Value = serde_json::from_slice(&text).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    let track = &events.iter().find(|event| event["args"]["name"] == awkward).unwrap()["tid"];
    let spans: Vec<_> = events.iter().filter(|event| event["ph"] == "X").collect();
    assert_eq!(spans.len(), 7);
    let on_track: Vec<_> = spans.iter().filter(|span| span["tid"] == *track).collect();
    assert!(on_track.iter().map(|span| &span["name"]).eq([
        "upload",
        "launch runtime::kernels::add",
        "download"
    ]));
    let time = |span: &Value, field: &str| span[field].as_f64().unwrap();
    assert!(
        on_track.windows(2).all(|it| time(it[0], "ts") + time(it[0], "dur") <= time(it[1], "ts"))
    );
}
