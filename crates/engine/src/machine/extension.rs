//! State that the folders above keep in the machine without it knowing what they are.

use super::Machine;
use crate::term::Bits;
use std::any::Any;

pub(crate) trait Extension: Any + Send + Sync {
    /// What a clone of the engine starts with; nothing means the default.
    fn fork(&self) -> Option<Box<dyn Extension>> {
        None
    }

    /// Called between queries, however the last one ended.
    fn end_query(&mut self) {}

    /// Called when a text is about to be loaded.
    fn program_changed(&mut self) {}

    /// The memory that it holds. This is asked at every poll.
    fn bytes(&self) -> usize {
        0
    }

    /// Adds the atoms that it holds.
    fn mark_atoms(&self, _used: &mut Bits) {}

    /// Whether it holds addresses of code, which must then stay where it is.
    fn pins_code(&self) -> bool {
        false
    }
}

impl Machine {
    pub(crate) fn announce_change(&mut self) {
        self.extensions.iter_mut().for_each(|extension| extension.program_changed());
    }

    /// The machine's one `T`, which starts as the default.
    #[inline]
    pub(crate) fn extension<T: Extension + Default>(&mut self) -> &mut T {
        self.extension_and_heap().0
    }

    #[inline]
    pub(crate) fn extension_and_heap<T: Extension + Default>(
        &mut self,
    ) -> (&mut T, &mut crate::term::Heap) {
        // The one that was used last is kept at the end, where the search starts.
        if !self.extensions.last().is_some_and(|extension| (&**extension as &dyn Any).is::<T>()) {
            let known =
                self.extensions.iter().position(|extension| (&**extension as &dyn Any).is::<T>());
            let extension = known
                .map_or_else(|| Box::new(T::default()) as _, |index| self.extensions.remove(index));
            self.extensions.push(extension);
        }
        let index = self.extensions.len() - 1;
        let extension: &mut dyn Any = &mut *self.extensions[index];
        (extension.downcast_mut().expect("it was found by its type"), &mut self.heap)
    }
}
