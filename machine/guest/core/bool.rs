use crate::num::TryFromIntError;

impl bool {
    pub fn then_some<T>(self, value: T) -> Option<T> {
        if self { Some(value) } else { None }
    }

    pub fn then<T, F: FnOnce() -> T>(self, make: F) -> Option<T> {
        if self { Some(make()) } else { None }
    }
}

impl TryFrom<u8> for bool {
    type Error = TryFromIntError;
    fn try_from(value: u8) -> Result<bool, TryFromIntError> {
        if value < 2 {
            Ok(value != 0)
        } else {
            Err(TryFromIntError(()))
        }
    }
}
