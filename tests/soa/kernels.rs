//! Tables as the arguments of kernels.

use isokern::math::{Matrix, Symmetric2, Vector};
use isokern::prelude::*;
use isokern::soa::{DeviceTable, Layout, MatrixMut, Soa, Strided, Table};

use crate::layout::{Mixed, MixedRow, MixedView};
use isokern_test_support::on_every_device;

/// Its size does not divide its offset in the layout.
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
#[repr(C)]
struct Summary {
    rows: u32,
    last_id: u32,
    field: f32,
}

#[derive(Soa)]
#[soa(row_derive(Debug, PartialEq))]
struct Fits {
    #[soa(matrix)]
    covariance: Symmetric2<f64>,
    #[soa(scalar)]
    summary: Summary,
    #[soa(matrix)]
    shift: Vector<f64, 2>,
    ratio: f32,
}

#[gpu_hd]
fn fitted(input: MixedRow<64>, field: f64) -> FitsRow {
    FitsRow {
        covariance: Symmetric2::from_lower(&(input.jacobian * input.jacobian.transpose())),
        shift: input.jacobian.column(2) * field,
        ratio: input.weight / input.id as f32,
    }
}

#[kernel]
fn fit(item: Item, input: MixedView<'_, 64>, mut output: FitsMut<'_>) {
    let row = input.row(item.index());
    output.set(fitted(row.get(), input.field.get()));
    output.shift[1] += row.jacobian[(0, 1)];
}

#[kernel]
fn summarise(_: Item, input: MixedView<'_, 64>, row: usize, summary: &mut Summary) {
    *summary = Summary {
        rows: input.len() as u32,
        last_id: *input.row(row).id as u32,
        field: *input.field.0 as f32,
    };
}

#[kernel]
fn negate(_: Item, mut vector: MatrixMut<'_, Vector<f64, 2>>) {
    vector.set(-vector.get());
}

fn input(rows: usize) -> Table<Mixed<64>> {
    let mut table = Table::new(Layout::<Mixed<64>>::new(rows).unwrap());
    let mut view = table.view_mut();
    *view.field = 3.5;
    for index in 0..rows {
        let x = index as f64;
        let jacobian = Matrix([[x, 0.1, -x], [0.3, x * x, 1.0]]);
        view.row_mut(index).set(MixedRow { id: index as u16, jacobian, weight: -x as f32 });
    }
    table
}

fn kernels_read_and_write_tables(device: &Device) {
    for rows in [1, 33, 1000] {
        let input = input(rows);
        let mut expected = Table::new(Layout::<Fits>::new(rows).unwrap());
        *expected.view_mut().summary =
            Summary { rows: rows as u32, last_id: rows as u32 - 1, field: 3.5 };
        for index in 0..rows {
            let mut row = fitted(input.view().row(index).get(), 3.5);
            row.shift[1] += 0.1;
            expected.view_mut().row_mut(index).set(row);
        }
        // The first row divides zero by zero, which processors answer with different NaNs.
        expected.view_mut().ratio[0] = f32::from_bits(0x7FC0_0000);

        let input = input.upload(device).unwrap();
        let mut output = DeviceTable::new(device, expected.layout()).unwrap();
        device.launch::<fit>(rows, (input.view(), output.parts().rows)).unwrap();
        device.launch::<summarise>(1, (input.view(), rows - 1, output.parts().summary)).unwrap();
        assert!(output.download().unwrap().bytes() == expected.bytes(), "{rows} rows");

        let past_the_end =
            device.launch::<summarise>(1, (input.view(), rows, output.parts().summary));
        assert!(past_the_end.unwrap_err().to_string().contains("out of bounds"));
    }
}

on_every_device!(kernels_read_and_write_tables);

#[test]
fn rows_that_would_overlap_or_be_missing_are_refused() {
    let device = Device::open("cpu").unwrap();
    let mut entries = device.upload(&[1.0, 2.0, 3.0, 4.0, 5.0]).unwrap();
    let mut launch = |items, rows, stride| {
        let column = Strided { entries: entries.view_mut(), rows, stride };
        device.launch::<negate>(items, (column,)).map_err(|error| error.to_string())
    };
    assert!(launch(3, 3, 2).unwrap_err().ends_with("its stride of 2 is less than its 3 rows"));
    assert!(launch(3, 3, 3).unwrap_err().ends_with("it has 5 elements, but the launch needs 6"));
    assert!(launch(3, 2, 3).unwrap_err().ends_with("it has 2 elements, but the launch needs 3"));
    launch(2, 2, 3).unwrap();
    assert_eq!(entries.to_vec().unwrap(), [-1.0, -2.0, 3.0, -4.0, -5.0]);
}

#[test]
fn the_hosts_own_bytes_are_used_in_place_if_they_are_aligned() {
    let (device, mut memory) = (Device::open("cpu").unwrap(), input(100));
    let layout = Layout::<Fits>::new(1).unwrap();
    let mut launch = |start: usize| {
        device.lend_mut(&mut memory.bytes_mut()[start..], |bytes| {
            device.launch::<negate>(1, (layout.parts(bytes).unwrap().rows.shift,))
        })
    };
    assert!(
        launch(4).unwrap_err().to_string().ends_with("does not start at a multiple of 8 bytes")
    );
    launch(0).unwrap();
    let shift = |table: &Table<_>| layout.view(table.bytes()).unwrap().shift.row(0).get();
    assert_eq!(shift(&memory), -shift(&input(100)));
    assert_ne!(shift(&memory), Vector::zero());
}

fn a_queue_copies_single_members(device: &Device) {
    let summary = Summary { rows: 1, last_id: 2, field: 3.0 };
    let mut table = DeviceTable::new(device, Layout::<Fits>::new(5).unwrap()).unwrap();
    let (mut queue, mut staged) = (device.queue().unwrap(), device.pinned(1).unwrap());
    staged[0] = summary;
    queue.upload(staged, table.parts().summary).unwrap().wait().unwrap();
    assert_eq!(table.download().unwrap().view().summary.get(), summary);
    let copy = queue.download(table.view().summary, device.pinned(1).unwrap()).unwrap();
    assert_eq!(copy.wait().unwrap()[0], summary);
}

on_every_device!(a_queue_copies_single_members);

#[test]
fn oclgrind_finds_no_race_or_bad_access() {
    isokern_test_support::under_oclgrind(8, &[kernels_read_and_write_tables]);
}
