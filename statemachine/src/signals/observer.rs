use super::{Detail, Signal};

/// Hears the signals of a machine whose states are `S`.
///
/// A closure that takes a [`Signal`] is one, `()` is one that hears nothing, and a tuple of `&mut`s
/// to observers passes each signal to them all, in order.
pub trait Observer<S> {
    /// Called as each thing happens, in the middle of the machine's call.
    fn signal(&mut self, signal: Signal<S>);

    /// Called for each rule that is tried, with its verdict, and for each kept event that is lost.
    #[inline]
    fn detail(&mut self, _detail: &Detail<'_>) {}

    /// With `false`, the machine may skip the work of making signals and details.
    #[inline]
    fn is_listening(&self) -> bool {
        true
    }
}

impl<S> Observer<S> for () {
    #[inline]
    fn signal(&mut self, _: Signal<S>) {}

    #[inline]
    fn is_listening(&self) -> bool {
        false
    }
}

impl<S, F: FnMut(Signal<S>)> Observer<S> for F {
    #[inline]
    fn signal(&mut self, signal: Signal<S>) {
        self(signal);
    }
}

macro_rules! observer_tuple {
    ($($observer:ident $index:tt),*) => {
        impl<S: Copy, $($observer: Observer<S> + ?Sized),*> Observer<S> for ($(&mut $observer,)*) {
            #[inline]
            fn signal(&mut self, signal: Signal<S>) {
                $(self.$index.signal(signal);)*
            }

            #[inline]
            fn detail(&mut self, detail: &Detail<'_>) {
                $(self.$index.detail(detail);)*
            }

            #[inline]
            fn is_listening(&self) -> bool {
                $(self.$index.is_listening())||*
            }
        }
    };
}

observer_tuple!(A 0);
observer_tuple!(A 0, B 1);
observer_tuple!(A 0, B 1, C 2);
observer_tuple!(A 0, B 1, C 2, D 3);
