//! Where members lie, and what the host's views make of them.

use std::panic::catch_unwind;

use isokern::math::{Matrix, Vector};
use isokern::soa::{Layout, LayoutError, MatrixColumn, OneToMany, Soa, Strided, Table};

#[derive(Soa)]
#[soa(alignment = ALIGNMENT, row_derive(Debug, PartialEq))]
pub struct Mixed<const ALIGNMENT: usize> {
    pub id: u16,
    #[soa(scalar)]
    pub field: f64,
    #[soa(matrix)]
    pub jacobian: Matrix<f64, 2, 3>,
    pub weight: f32,
}

pub fn offsets_and_end<S: Soa>(rows: usize) -> Vec<usize> {
    let layout = Layout::<S>::new(rows).unwrap();
    layout.members().map(|member| member.offset).chain([layout.bytes()]).collect()
}

fn table() -> Table<Mixed<64>> {
    Table::new(Layout::new(20).unwrap())
}

#[test]
fn members_lie_where_cmssw_puts_them() {
    assert_eq!(offsets_and_end::<Mixed<128>>(20), [0, 128, 256, 1792, 1920]);
    assert_eq!(offsets_and_end::<Mixed<64>>(20), [0, 64, 128, 1280, 1408]);
    assert_eq!(offsets_and_end::<Mixed<128>>(0), [0, 0, 128, 128, 128]);
}

#[test]
fn values_land_on_their_bytes() {
    let mut table = table();
    let row =
        MixedRow { id: 0x0102, jacobian: Matrix([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]), weight: 0.5 };
    table.view_mut().row_mut(19).set(row);
    *table.view_mut().field = 3.8;

    let mut expected = vec![0; 1408];
    let mut put =
        |offset: usize, bytes: &[u8]| expected[offset..][..bytes.len()].copy_from_slice(bytes);
    put(19 * 2, &[2, 1]);
    put(64, &3.8f64.to_le_bytes());
    for (position, entry) in [1f64, 4.0, 2.0, 5.0, 3.0, 6.0].into_iter().enumerate() {
        put(128 + position * 192 + 19 * 8, &entry.to_le_bytes());
    }
    put(1280 + 19 * 4, &0.5f32.to_le_bytes());
    assert_eq!(table.bytes(), expected);

    let copy = table.clone();
    let view = copy.view();
    assert_eq!((view.len(), view.field.get(), view.row(19).get()), (20, 3.8, row));
    assert_eq!(view.row(19).jacobian[(1, 0)], 4.0);
    assert!(copy.bytes().as_ptr().addr().is_multiple_of(64));
}

#[test]
fn the_content_of_an_association_is_aligned_as_in_a_c_struct() {
    #[derive(Soa)]
    #[soa(alignment = 8)]
    struct Odd {
        #[soa(lists)]
        narrow: OneToMany<u8, 2, 9>,
        #[soa(lists)]
        wide: OneToMany<u64, 1, 1>,
        flag: u8,
    }
    assert_eq!(offsets_and_end::<Odd>(1), [0, 32, 56, 64]);
    let mut table = Table::new(Layout::<Odd>::new(1).unwrap());
    table.view_mut().wide.content[0] = 7;
    assert_eq!(table.bytes()[48], 7);
}

#[test]
fn rows_and_entries_are_checked() {
    assert!(catch_unwind(|| table().view().row(20).get()).is_err());
    assert!(catch_unwind(|| table().view().jacobian.row(20).get()).is_err());
    assert!(catch_unwind(|| table().view_mut().jacobian.row_mut(20).get()).is_err());
    assert!(catch_unwind(|| table().view().row(0).jacobian[(2, 0)]).is_err());
}

#[test]
fn memory_that_does_not_fit_is_refused() {
    let (table, layout) = (table(), Layout::<Mixed<64>>::new(1).unwrap());
    let refusal = |bytes| layout.view(bytes).err().map(|error| error.to_string());
    assert_eq!(refusal(&table.bytes()[8..]), None);
    assert_eq!(
        refusal(&table.bytes()[4..]).unwrap(),
        "the memory must start at a multiple of 8 bytes"
    );
    assert_eq!(
        refusal(&table.bytes()[..575]).unwrap(),
        "the memory has 575 bytes, but the layout needs 576"
    );
    for rows in [1 << 31, usize::MAX] {
        assert_eq!(Layout::<Mixed<64>>::new(rows).unwrap_err(), LayoutError::TooManyRows { rows });
    }
}

#[test]
fn a_view_can_be_assembled_from_other_memory() {
    let (table, entries) = (table(), [0.0, 1.0, 2.0, 3.0, 4.0]);
    let view = MixedView { weight: &[0.25; 20], ..table.view() };
    assert_eq!(*view.row(3).weight, 0.25);

    let column = |rows, stride| {
        MatrixColumn::<Vector<f64, 2>>::new(Strided { entries: &entries, rows, stride })
    };
    assert_eq!(column(2, 3).unwrap().row(1).get(), Vector([1.0, 4.0]));
    assert!(column(3, 3).is_none() && column(2, 1).is_none() && column(1, usize::MAX).is_none());
}
