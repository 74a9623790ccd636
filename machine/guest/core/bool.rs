use crate::num::TryFromIntError;

impl bool {
    pub fn then_some<T>(self, value: T) -> Option<T> {
        if self { Some(value) } else { None }
    }

    pub fn then<T, F: FnOnce() -> T>(self, make: F) -> Option<T> {
        if self { Some(make()) } else { None }
    }
}

macro_rules! truth_of {
    ($($int:ty),*) => {$(
        impl TryFrom<$int> for bool {
            type Error = TryFromIntError;

            fn try_from(value: $int) -> Result<bool, TryFromIntError> {
                if value & !1 == 0 { Ok(value != 0) } else { Err(TryFromIntError(())) }
            }
        }
    )*};
}

pub(crate) use truth_of;

truth_of!(u8, u16, u32, i8, i16, i32);
