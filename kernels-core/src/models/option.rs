use super::device::Device;
use super::functions::Functions;
use isokern_macros::model;

#[model(of = Option<T>)]
pub trait OptionModel<T>: Sized {
    fn is_some(&self) -> bool {
        matches!(*self, Some(_))
    }

    fn is_none(&self) -> bool {
        !matches!(*self, Some(_))
    }

    fn is_some_and(self, f: impl FnOnce(T) -> bool) -> bool {
        self.map_or(false, f)
    }

    fn is_none_or(self, f: impl FnOnce(T) -> bool) -> bool {
        self.map_or(true, f)
    }

    fn as_ref(&self) -> Option<&T> {
        if let Some(value) = self { Some(value) } else { None }
    }

    fn as_mut(&mut self) -> Option<&mut T> {
        if let Some(value) = self { Some(value) } else { None }
    }

    fn iter(&self) -> core::option::Iter<'_, T> {
        Device::reinterpret(self.as_ref().into_iter())
    }

    fn expect(self, message: &str) -> T {
        if let Some(value) = self { value } else { panic!("{}", message) }
    }

    fn unwrap(self) -> T {
        self.expect("called `Option::unwrap()` on a `None` value")
    }

    fn unwrap_or(self, default: T) -> T {
        if let Some(value) = self { value } else { default }
    }

    fn unwrap_or_else<F: FnOnce() -> T>(self, f: F) -> T {
        if let Some(value) = self { value } else { f() }
    }

    fn unwrap_or_default(self) -> T
    where
        T: Default,
    {
        self.unwrap_or_else(|| T::default())
    }

    fn map<U, F: FnOnce(T) -> U>(self, f: F) -> Option<U> {
        if let Some(value) = self { Some(f(value)) } else { None }
    }

    fn map_or<U, F: FnOnce(T) -> U>(self, default: U, f: F) -> U {
        if let Some(value) = self { f(value) } else { default }
    }

    fn map_or_else<U, D: FnOnce() -> U, F: FnOnce(T) -> U>(self, default: D, f: F) -> U {
        if let Some(value) = self { f(value) } else { default() }
    }

    fn ok_or<E>(self, error: E) -> Result<T, E> {
        if let Some(value) = self { Ok(value) } else { Err(error) }
    }

    fn ok_or_else<E, F: FnOnce() -> E>(self, error: F) -> Result<T, E> {
        if let Some(value) = self { Ok(value) } else { Err(error()) }
    }

    fn and<U>(self, other: Option<U>) -> Option<U> {
        if self.is_some() { other } else { None }
    }

    fn and_then<U, F: FnOnce(T) -> Option<U>>(self, f: F) -> Option<U> {
        if let Some(value) = self { f(value) } else { None }
    }

    fn filter<P: FnOnce(&T) -> bool>(self, predicate: P) -> Option<T> {
        match &self {
            Some(value) if predicate(value) => self,
            _ => None,
        }
    }

    fn or(self, other: Option<T>) -> Option<T> {
        if self.is_some() { self } else { other }
    }

    fn or_else<F: FnOnce() -> Option<T>>(self, f: F) -> Option<T> {
        if self.is_some() { self } else { f() }
    }

    fn xor(self, other: Option<T>) -> Option<T> {
        if self.is_some() && other.is_some() { None } else { self.or(other) }
    }

    fn zip<U>(self, other: Option<U>) -> Option<(T, U)> {
        Some((self?, other?))
    }

    fn insert(&mut self, value: T) -> &mut T {
        *self = Some(value);
        self.as_mut().unwrap()
    }

    fn get_or_insert(&mut self, value: T) -> &mut T {
        self.get_or_insert_with(|| value)
    }

    fn get_or_insert_with<F: FnOnce() -> T>(&mut self, f: F) -> &mut T {
        if self.is_none() {
            *self = Some(f());
        }
        self.as_mut().unwrap()
    }

    fn take(&mut self) -> Option<T> {
        Functions::replace(self, None)
    }

    fn replace(&mut self, value: T) -> Option<T> {
        Functions::replace(self, Some(value))
    }
}

#[model(of = Option<&T>)]
pub trait OptionRefModel<T>: Sized {
    fn copied(self) -> Option<T>
    where
        T: Copy,
    {
        Some(*self?)
    }

    fn cloned(self) -> Option<T>
    where
        T: Clone,
    {
        Some(self?.clone())
    }
}

#[model(of = Option<&mut T>)]
pub trait OptionMutModel<T>: Sized {
    fn copied(self) -> Option<T>
    where
        T: Copy,
    {
        Some(*self?)
    }
}

#[model(of = Option<Option<T>>)]
pub trait NestedOptionModel<T>: Sized {
    fn flatten(self) -> Option<T> {
        self?
    }
}

impl<T> OptionModel<T> for Option<T> {}
impl<T> OptionRefModel<T> for Option<&T> {}
impl<T> OptionMutModel<T> for Option<&mut T> {}
impl<T> NestedOptionModel<T> for Option<Option<T>> {}
