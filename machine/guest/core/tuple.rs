use crate::cmp::Ordering;

impl PartialEq for () {
    fn eq(&self, _other: &()) -> bool {
        true
    }
}

impl Eq for () {}

impl PartialOrd for () {
    fn partial_cmp(&self, _other: &()) -> Option<Ordering> {
        Some(Ordering::Equal)
    }
}

impl Ord for () {
    fn cmp(&self, _other: &()) -> Ordering {
        Ordering::Equal
    }
}

macro_rules! tuple {
    ($($name:ident $field:tt),*) => {
        impl<$($name: Clone),*> Clone for ($($name,)*) {
            fn clone(&self) -> Self {
                ($(Clone::clone(&self.$field),)*)
            }
        }

        impl<$($name: Copy),*> Copy for ($($name,)*) {}

        impl<$($name: Default),*> Default for ($($name,)*) {
            fn default() -> Self {
                ($($name::default(),)*)
            }
        }

        impl<$($name: PartialEq),*> PartialEq for ($($name,)*) {
            fn eq(&self, other: &Self) -> bool {
                $(self.$field == other.$field &&)* true
            }
        }

        impl<$($name: Eq),*> Eq for ($($name,)*) {}

        impl<$($name: PartialOrd),*> PartialOrd for ($($name,)*) {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                $(match PartialOrd::partial_cmp(&self.$field, &other.$field) {
                    Some(Ordering::Equal) => {}
                    order => return order,
                })*
                Some(Ordering::Equal)
            }
        }

        impl<$($name: Ord),*> Ord for ($($name,)*) {
            fn cmp(&self, other: &Self) -> Ordering {
                $(match Ord::cmp(&self.$field, &other.$field) {
                    Ordering::Equal => {}
                    order => return order,
                })*
                Ordering::Equal
            }
        }
    };
}

tuple!(A 0);
tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);
tuple!(A 0, B 1, C 2, D 3, E 4);
tuple!(A 0, B 1, C 2, D 3, E 4, F 5);
tuple!(A 0, B 1, C 2, D 3, E 4, F 5, G 6);
tuple!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);
tuple!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8);
tuple!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9);
tuple!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10);
tuple!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10, L 11);

macro_rules! array_conversions {
    ($len:literal, $tuple:ty; $($item:ident),*) => {
        impl<T> From<[T; $len]> for $tuple {
            fn from([$($item),*]: [T; $len]) -> Self {
                ($($item),*)
            }
        }

        impl<T> From<$tuple> for [T; $len] {
            fn from(($($item),*): $tuple) -> Self {
                [$($item),*]
            }
        }
    };
}

array_conversions!(2, (T, T); a, b);
array_conversions!(3, (T, T, T); a, b, c);
array_conversions!(4, (T, T, T, T); a, b, c, d);
