//! What the derives and `#[kernel]` write means the same among any names of the user's.

#![allow(dead_code, non_camel_case_types, non_upper_case_globals, reason = "they only hide others")]

use isokern_test_support::{all_devices, options};

mod hostile {
    use core::primitive as real;
    use isokern::prelude::*;
    use isokern::soa::Soa;

    macro_rules! hide {
        ($($ty:ident)*; $($value:ident)*) => {
            $(struct $ty {})*
            $(const $value: () = ();)*
        };
    }

    hide! {
        Option Result Sized Copy Clone Send Sync bool str u8 usize isize i128;
        Some None Ok Err value bytes cursor tag host bound binder index row carver members structure
    }

    pub trait Precision {
        type Real;
    }

    impl Precision for () {
        type Real = f32;
    }

    #[derive(Clone, Copy, DeviceType)]
    pub enum Cut {
        All = 4,
        Nothing,
    }

    #[derive(Clone, Copy, DeviceType)]
    pub enum Choice {
        Neither,
        One(Cut),
    }

    #[derive(Clone, Copy, DeviceType)]
    pub struct Tagged<T>(pub T, pub <() as Precision>::Real, pub f32);

    #[derive(DeviceType, Arguments)]
    pub struct Views<'a> {
        pub out: &'a mut f32,
        pub tagged: Tagged<Choice>,
    }

    #[derive(Soa)]
    struct Hits {
        charge: real::u16,
        #[soa(scalar)]
        event: real::u64,
    }

    #[kernel(block_size = 32)]
    pub fn total(_: Item, views: Views<'_>) {
        *views.out = views.tagged.1 + views.tagged.2;
    }
}

#[test]
fn generated_code_ignores_the_names_in_scope() {
    use hostile::{Choice, Cut, Tagged, ViewsHost, total};
    for device in all_devices(&options()) {
        let tagged = Tagged(Choice::One(Cut::Nothing), 2.0, 3.0);
        let sum = device.collect(1, |out| device.launch::<total>(1, (ViewsHost { out, tagged },)));
        assert_eq!(sum.unwrap(), [5.0]);
    }
}
