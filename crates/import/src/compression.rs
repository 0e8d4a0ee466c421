//! Unpacks replies, with a limit on what they unpack to.

use std::io::{self, ErrorKind, Read};

use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};

/// Goes by the bytes, as proxies drop the header, and "deflate" is sent both with and without
/// its zlib wrapping.
pub(crate) fn unpack(bytes: &[u8], largest: u64) -> io::Result<Vec<u8>> {
    match *bytes {
        [0x1f, 0x8b, ..] => read_at_most(MultiGzDecoder::new(bytes), largest),
        [method, flags, ..] if is_zlib(method, flags) => {
            read_at_most(ZlibDecoder::new(bytes), largest)
        }
        _ => read_at_most(DeflateDecoder::new(bytes), largest),
    }
}

/// The header check of RFC 1950.
fn is_zlib(method: u8, flags: u8) -> bool {
    method & 0x0f == 8 && u16::from_be_bytes([method, flags]).is_multiple_of(31)
}

pub(crate) fn read_at_most(reader: impl Read, largest: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(largest + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > largest {
        let cause = format!("it has more than {largest} bytes, which is the limit");
        return Err(io::Error::new(ErrorKind::FileTooLarge, cause));
    }
    Ok(bytes)
}
