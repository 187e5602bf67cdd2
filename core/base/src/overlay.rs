//! A host that is made of another, with other files and fewer powers.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Deref;

use crate::{Compiler, Host, ReadError};

/// What an [`Overlay`] has for files.
pub trait Layer: Send + Sync {
    /// The bytes of a file. `below` is the host that the overlay is made of.
    fn read(&self, path: &str, below: &(impl Host + ?Sized)) -> Result<Vec<u8>, ReadError>;
}

/// A host with the clock, the stack and the cancellation of another, and with the files of a [`Layer`].
///
/// It never writes a file or runs a command. Nor does it print, compile or read the environment, unless it is told to.
pub struct Overlay<L = Fixed, H = Arc<dyn Host>> {
    /// Its files.
    pub layer: L,
    /// The host that it is made of.
    pub below: H,
    prints: bool,
    compiles: bool,
    /// Why the environment cannot be read, if it cannot.
    no_environment: Option<&'static str>,
}

/// Files in memory. Of two with one path, the later counts.
pub struct Fixed {
    files: Vec<(String, Vec<u8>)>,
    rank: Rank,
}

enum Rank {
    Over,
    Under,
    Alone,
}

impl Layer for Fixed {
    fn read(&self, path: &str, below: &(impl Host + ?Sized)) -> Result<Vec<u8>, ReadError> {
        let own = || self.files.iter().rfind(|file| file.0 == path).map(|file| file.1.clone());
        match self.rank {
            Rank::Over => own().map_or_else(|| below.read(path), Ok),
            Rank::Under => match below.read(path) {
                Err(ReadError::NotFound) => own().ok_or(ReadError::NotFound),
                outcome => outcome,
            },
            Rank::Alone => own().ok_or(ReadError::NotFound),
        }
    }
}

impl<H> Overlay<Fixed, H> {
    /// These files take the place of those of `below`, or add to them.
    pub fn over(below: H, files: Vec<(String, Vec<u8>)>) -> Self {
        Self::new(below, Fixed { files, rank: Rank::Over })
    }

    /// These files count only where `below` has none.
    pub fn under(below: H, files: Vec<(String, Vec<u8>)>) -> Self {
        Self::new(below, Fixed { files, rank: Rank::Under })
    }

    /// These files are all that there is. `below` is never asked for one.
    pub fn sealed(below: H, files: Vec<(String, Vec<u8>)>) -> Self {
        Self::new(below, Fixed { files, rank: Rank::Alone })
    }
}

impl<L, H> Overlay<L, H> {
    /// The layer decides what each path holds.
    pub fn new(below: H, layer: L) -> Self {
        Self { layer, below, prints: false, compiles: false, no_environment: Some(crate::host::NO_ENVIRONMENT) }
    }

    /// Passes on what a spec prints.
    #[must_use]
    pub fn printing(self) -> Self {
        Self { prints: true, ..self }
    }

    /// Lets a search use the compiler of the host below.
    #[must_use]
    pub fn compiling(self) -> Self {
        Self { compiles: true, ..self }
    }

    /// Lets a spec read the environment of the host below.
    #[must_use]
    pub fn with_environment(self) -> Self {
        Self { no_environment: None, ..self }
    }

    /// Gives this reason to a spec that asks for the environment.
    #[must_use]
    pub fn without_environment(self, reason: &'static str) -> Self {
        Self { no_environment: Some(reason), ..self }
    }
}

impl<L: Layer, H: Deref<Target: Host> + Send + Sync> Host for Overlay<L, H> {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.layer.read(path, &*self.below)
    }

    fn now(&self) -> f64 {
        self.below.now()
    }

    fn cancelled(&self) -> bool {
        self.below.cancelled()
    }

    fn print(&self, line: &str) {
        if self.prints {
            self.below.print(line);
        }
    }

    fn stack_bytes(&self) -> usize {
        self.below.stack_bytes()
    }

    fn compiler(&self) -> Option<&dyn Compiler> {
        self.below.compiler().filter(|_| self.compiles)
    }

    fn environment(&self) -> Result<Vec<(String, String)>, String> {
        self.no_environment.map_or_else(|| self.below.environment(), |reason| Err(reason.into()))
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;
    use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

    use super::*;
    use crate::{Execution, MemoryHost};

    /// Has the files `both` and `below`, can do everything, and counts the lines that it prints.
    #[derive(Default)]
    struct Mighty(AtomicU32);

    impl Host for Mighty {
        fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
            MemoryHost::new(&[("both", "B"), ("below", "B")]).read(path)
        }

        fn now(&self) -> f64 {
            7.0
        }

        fn cancelled(&self) -> bool {
            true
        }

        fn print(&self, _: &str) {
            self.0.fetch_add(1, Relaxed);
        }

        fn stack_bytes(&self) -> usize {
            9
        }

        fn environment(&self) -> Result<Vec<(String, String)>, String> {
            Ok(Vec::new())
        }

        fn write(&self, _: &str, _: &[u8], _: bool) -> Result<(), String> {
            Ok(())
        }

        fn execute(&self, _: &[String], _: &[(String, String)], _: &str) -> Result<Execution, String> {
            Ok(Execution::default())
        }
    }

    #[test]
    fn its_files_are_over_under_or_in_place_of_the_others() {
        let below: &dyn Host = &Mighty::default();
        let files = || [("both", "L"), ("own", "earlier"), ("own", "L")].map(|it| (it.0.into(), it.1.into())).into();
        let seen =
            |host: &dyn Host| ["both", "own", "below", "neither"].map(|it| host.read(it).map_or(b'-', |it| it[0]));
        assert_eq!(&seen(&Overlay::over(below, files())), b"LLB-");
        assert_eq!(&seen(&Overlay::under(below, files())), b"BLB-");
        assert_eq!(&seen(&Overlay::sealed(below, files())), b"LL--");
    }

    #[test]
    fn it_has_only_the_powers_that_it_is_given() {
        let mighty = Mighty::default();
        let plain = || Overlay::over(&mighty, vec![]);
        assert_eq!((plain().now(), plain().cancelled(), plain().stack_bytes()), (7.0, true, 9));
        plain().print("");
        assert_eq!((mighty.0.load(Relaxed), plain().environment().is_ok()), (0, false));

        let most = plain().printing().compiling().with_environment();
        most.print("");
        assert_eq!((mighty.0.load(Relaxed), most.environment().is_ok()), (1, true));
        assert!(most.write("both", b"", false).is_err() && most.execute(&[], &[], "").is_err());
    }
}
