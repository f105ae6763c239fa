//! The macro that makes one type of a game's bodies.

/// Declares an enum of bodies that is itself a [`Body`](crate::abilities::Body).
///
/// As the `B` of a registry, it lets a [`Character`](crate::abilities::Character) be cloned, compared
/// and saved in the middle of a run, as far as the enum's derives allow.
///
/// ```
/// use statemachine::abilities::{Cast, Character, Definition, MachineBody, Registry, bodies};
/// use statemachine::state_machine;
///
/// state_machine! {
///     #[derive(Clone, PartialEq)]
///     machine Chant(cx: Cast<'_>) {
///         initial Casting;
///         state Casting { after 1s => Done; }
///         final Done;
///     }
/// }
///
/// bodies! {
///     #[derive(Clone, PartialEq)]
///     enum Spell { Chant(MachineBody<Chant>) }
/// }
///
/// let mut registry = Registry::<Spell>::new();
/// registry.set_body("chant", || Box::new(Spell::Chant(MachineBody::new(()))));
/// let chant = registry.define(Definition::new("Chant").body("chant"))?;
///
/// let mut mage = Character::new();
/// mage.grant(chant, &registry)?;
/// mage.actor(&registry, &mut ()).try_start(chant)?;
/// let earlier = mage.clone();
/// mage.actor(&registry, &mut ()).update(0.5);
/// assert!(mage != earlier);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __bodies {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $($(#[$of_variant:meta])* $variant:ident($body:ty)),+ $(,)?
        }
    ) => {
        $(#[$attribute])*
        $visibility enum $name {
            $($(#[$of_variant])* $variant($body)),+
        }

        impl<__World: ?Sized> $crate::abilities::Body<__World> for $name
        where
            $($body: $crate::abilities::Body<__World>),+
        {
            fn start(&mut self, cx: &mut $crate::abilities::Cast<'_, __World>) -> $crate::abilities::Status {
                match self {
                    $(Self::$variant(body) => $crate::abilities::Body::start(body, cx)),+
                }
            }

            fn tick(&mut self, dt: f32, cx: &mut $crate::abilities::Cast<'_, __World>) -> $crate::abilities::Status {
                match self {
                    $(Self::$variant(body) => $crate::abilities::Body::tick(body, dt, cx)),+
                }
            }

            fn stop(&mut self, cx: &mut $crate::abilities::Cast<'_, __World>) {
                match self {
                    $(Self::$variant(body) => $crate::abilities::Body::stop(body, cx)),+
                }
            }

            fn receive_event(
                &mut self,
                event: $crate::abilities::Parcel<'_>,
                cx: &mut $crate::abilities::Cast<'_, __World>,
            ) -> $crate::abilities::Status {
                match self {
                    $(Self::$variant(body) => $crate::abilities::Body::receive_event(body, event, cx)),+
                }
            }
        }
    };
}
