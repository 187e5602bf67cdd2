//! Work is counted and not timed, so a call does the same on every machine.

/// The effort is spent, a number has overflowed, or the problem has grown too large.
#[derive(Clone, Copy, Debug)]
pub struct GaveUp;

pub type Attempt<T> = Result<T, GaveUp>;

pub struct Effort {
    pub left: u64,
}

impl Effort {
    /// Pays for work that is about to be done.
    pub fn spend(&mut self, units: usize) -> Attempt<()> {
        self.left = self.left.checked_sub(units as u64).ok_or(GaveUp)?;
        Ok(())
    }

    /// Lets `work` have one part in `parts` of what is left.
    pub fn share<T>(&mut self, parts: u64, work: impl FnOnce(&mut Effort) -> T) -> T {
        let mut share = Effort { left: self.left / parts };
        self.left -= share.left;
        let result = work(&mut share);
        self.left += share.left;
        result
    }
}
