//! Certificates. Their checksum and compression would stop every mutation, so it is the contents that are mutated.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use ravel_api::report::VerifyRequest;
use sha2::{Digest, Sha256};

use crate::{MEMORY, SECONDS, host};

/// The magic number and the format. The length of the contents follows, in 8 bytes.
const HEADER: usize = 12;
const CONTENTS: usize = 1 << 17;

/// The fuzzer's own mutation, which takes a buffer, the size of the input in it and the most size. It gives the new size.
type Mutate = fn(&mut [u8], usize, usize) -> usize;

pub fn verify(bytes: &[u8]) {
    let mut request = VerifyRequest::default();
    (request.workers, request.timeout, request.memory) = (Some(1), Some(SECONDS), Some(MEMORY as u64));
    let found = ravel_api::verify(bytes, &request, host(&[]));
    assert!(found.reason.is_some() || found.verdict.is_some(), "neither accepted nor refused");
}

/// One time in sixteen, the file itself is mutated.
pub fn mutate(bytes: &mut [u8], size: usize, most: usize, seed: u32, plain: Mutate) -> usize {
    match mutated(&bytes[..size], seed, plain).filter(|file| file.len() <= most && !seed.is_multiple_of(16)) {
        Some(file) => {
            bytes[..file.len()].copy_from_slice(&file);
            file.len()
        }
        None => plain(bytes, size, most),
    }
}

fn mutated(file: &[u8], seed: u32, plain: Mutate) -> Option<Vec<u8>> {
    let mut contents = decompress_to_vec_with_limit(file.get(HEADER + 8..)?, CONTENTS).ok()?;
    // The evidence comes last, and is often small beside the sources. Its length is stored, so it is kept.
    let size = contents.len();
    let start = size.saturating_sub(1 << ((seed >> 4) % 14 + 4));
    if start == size {
        return None;
    }
    let before = contents[start..].to_vec();
    let kept = plain(&mut contents[start..], size - start, size - start);
    contents[start + kept..].copy_from_slice(&before[kept..]);
    let mut file = [&file[..HEADER], &(size as u64).to_le_bytes(), &compress_to_vec(&contents, 1)].concat();
    file.extend(Sha256::digest(&file));
    Some(file)
}
