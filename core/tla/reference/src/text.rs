//! The text of a string, or the name of a model value.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::fmt;
use core::num::NonZeroU8;
use core::ops::Deref;

/// As many bytes as fit in two words, beside their count.
const SHORT: usize = 2 * size_of::<usize>() - 1;

/// It reads as a `str`. Most texts are short, and to copy those costs far less than to count references to them.
pub struct Text(Form);

impl Clone for Text {
    // WebAssembly is built for size.
    #[cfg_attr(not(target_family = "wasm"), inline)]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn clone(&self) -> Text {
        Text(self.0.clone())
    }
}

#[derive(Clone)]
enum Form {
    Short(Short),
    Long(Arc<Box<str>>),
}

/// Laid out so that it is copied as whole words, and so that [`Form`] needs no tag.
#[derive(Clone, Copy)]
#[repr(C)]
struct Short {
    aligned: [usize; 0],
    bytes: [u8; SHORT],
    len_plus_one: NonZeroU8,
}

impl Text {
    /// The memory that dropping it would free.
    pub(crate) fn unshared_bytes(&self) -> usize {
        match &self.0 {
            Form::Long(text) if Arc::strong_count(text) == 1 => text.len(),
            _ => 0,
        }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        let mut bytes = [0; SHORT];
        let Some(start) = bytes.get_mut(..text.len()) else { return Text(Form::Long(Arc::new(text.into()))) };
        start.copy_from_slice(text.as_bytes());
        Text(Form::Short(Short { aligned: [], bytes, len_plus_one: NonZeroU8::MIN.saturating_add(text.len() as u8) }))
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        match &self.0 {
            Form::Short(Short { bytes, len_plus_one, .. }) => {
                str::from_utf8(&bytes[..usize::from(len_plus_one.get() - 1)]).expect("it was copied from a str")
            }
            Form::Long(text) => text,
        }
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(f)
    }
}
