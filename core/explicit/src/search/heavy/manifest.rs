//! The file that makes a checkpoint: what was searched, and then the search as it stood.
//!
//! It is `RAVELCKP`, the format's version in four bytes, the contents, and a CRC-32 of all that. It is written under another
//! name and then renamed, after every file that it names has been synced. So a crash leaves the old checkpoint or the new.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Stop;

use crate::disk::Mishap;
use crate::disk::bytes::{Garbled, Put, Reader};
use crate::disk::shelf::{Shelf, parse_name};

const MAGIC: &[u8; 8] = b"RAVELCKP";

/// It also covers how states are packed and hashed, and the order of their successors.
const VERSION: u32 = 1;

/// Far more than any has.
const MOST_BYTES: u64 = 1 << 30;

pub fn name(generation: u64) -> String {
    format!("checkpoint-{generation}")
}

/// Those that the disk has.
pub fn generations(shelf: &Shelf) -> Result<Vec<u64>, Stop> {
    Ok(shelf
        .list()?
        .iter()
        .filter_map(|name| parse_name(name).filter(|it| it.0 == "checkpoint").map(|it| it.1))
        .collect())
}

pub fn write_parts(parts: &[(String, String)], out: &mut Vec<u8>) {
    out.number(parts.len() as u64);
    parts.iter().flat_map(|(name, value)| [name, value]).for_each(|text| out.bytes(text.as_bytes()));
}

pub fn read_parts(reader: &mut Reader) -> Result<Vec<(String, String)>, Garbled> {
    reader.list(|reader| Ok((reader.text()?, reader.text()?)))
}

pub fn write(shelf: &Shelf, generation: u64, contents: &[u8]) -> Result<(), Stop> {
    let mut bytes = [MAGIC, &VERSION.to_le_bytes()[..], contents].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let (draft, name) = (shelf.fresh_name("draft"), name(generation));
    let written = shelf.disk.create(&draft).and_then(|mut file| file.append(&bytes).and_then(|()| file.sync()));
    shelf.attempt("write", &name, written.and_then(|()| shelf.disk.rename(&draft, &name)))
}

pub fn read(shelf: &Shelf, generation: u64) -> Result<Vec<u8>, Stop> {
    let name = name(generation);
    let file = shelf.attempt("read", &name, shelf.disk.open(&name))?;
    let mut bytes = vec![0; file.size().min(MOST_BYTES) as usize];
    shelf.attempt("read", &name, file.read(0, &mut bytes))?;
    let sound = bytes.split_last_chunk().filter(|(body, sum)| crc32fast::hash(body).to_le_bytes() == **sum);
    let parts = sound.and_then(|(body, _)| body.strip_prefix(MAGIC)?.split_first_chunk());
    match parts.map(|(version, contents)| (u32::from_le_bytes(*version), contents)) {
        Some((VERSION, contents)) => Ok(contents.into()),
        Some((version, _)) => {
            let place = shelf.disk.describe(&name);
            Err(shelf.fail(Mishap::Unfit(
                format!("{place} has format {version}, and this Ravel reads only {VERSION}"),
                "resume it with the Ravel that wrote it",
            )))
        }
        None => Err(shelf.garbled(&name)),
    }
}
