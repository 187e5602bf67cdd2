//! The secrets that say who is calling.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use ravel_report::Report;
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};

use crate::{cannot_serve, unwritable};

/// 256 bits from the system, in hexadecimal.
pub fn secret() -> Result<String, Box<Report>> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|error| cannot_serve(format!("the system gives no random bytes: {error}")))?;
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}

/// The place of `given` among `secrets`. The time taken says nothing of how much of one it matches.
pub fn find(secrets: &[String], given: &[u8]) -> Option<usize> {
    let (mut place, mut found) = (0, Choice::from(0));
    for (at, secret) in secrets.iter().enumerate() {
        let equal = secret.as_bytes().ct_eq(given);
        place.conditional_assign(&(at as u64), equal);
        found |= equal;
    }
    bool::from(found).then_some(place as usize)
}

/// A file that only the user can read, and that is removed when this is dropped.
pub struct SecretFile(PathBuf);

impl SecretFile {
    /// Refuses a path that exists: it may be the user's file, or a link, or readable by others.
    pub fn create(path: &Path, text: &str) -> Result<SecretFile, Box<Report>> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.write(true).create_new(true).open(path).map_err(|error| unwritable(path, &error))?;
        let created = SecretFile(path.into());
        file.write_all(text.as_bytes()).map_err(|error| unwritable(path, &error))?;
        Ok(created)
    }
}

impl Drop for SecretFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}
