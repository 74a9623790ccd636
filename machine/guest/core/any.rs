use crate::intrinsics;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TypeId(u16);

impl TypeId {
    pub const fn of<T: ?Sized>() -> Self {
        Self(intrinsics::type_id::<T>())
    }
}

/// Without the paths of its modules.
pub const fn type_name<T: ?Sized>() -> &'static str {
    intrinsics::type_name::<T>()
}

pub const fn type_name_of_val<T: ?Sized>(_value: &T) -> &'static str {
    type_name::<T>()
}

pub trait Any {
    fn type_id(&self) -> TypeId;
}

impl<T: ?Sized> Any for T {
    fn type_id(&self) -> TypeId {
        TypeId::of::<T>()
    }
}

impl dyn Any {
    pub fn is<T: Any>(&self) -> bool {
        self.type_id() == TypeId::of::<T>()
    }

    pub fn downcast_ref<T: Any>(&self) -> Option<&T> {
        self.is::<T>().then(|| unsafe { &*(self as *const Self as *const T) })
    }

    pub fn downcast_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.is::<T>().then(|| unsafe { &mut *(self as *mut Self as *mut T) })
    }
}
