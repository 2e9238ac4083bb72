//! Binary records that carry their kind, their version and a checksum.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::engine::error::{bad_input, failure, require};

const HEADER: usize = 16;

/// One kind of record: 8 bytes of magic, the version, a CRC-32, then the value. That is in
/// postcard, which goes by position, or in MessagePack with the name of each field.
pub struct Format {
    pub name: &'static str,
    pub magic: [u8; 8],
    pub version: u32,
}

impl Format {
    pub fn seal(&self, value: &impl Serialize) -> Result<Vec<u8>> {
        let mut bytes = postcard::to_extend(value, vec![0; HEADER])
            .map_err(|cause| failure!("cannot encode a {}: {cause}", self.name))?;
        self.stamp(&mut bytes);
        Ok(bytes)
    }

    pub fn seal_named(&self, value: &impl Serialize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; HEADER];
        rmp_serde::encode::write_named(&mut bytes, value)
            .map_err(|cause| failure!("cannot encode a {}: {cause}", self.name))?;
        self.stamp(&mut bytes);
        Ok(bytes)
    }

    /// Fills in the header, for the payload that follows it.
    pub fn stamp(&self, bytes: &mut [u8]) {
        let (header, payload) = bytes.split_at_mut(HEADER);
        header[..8].copy_from_slice(&self.magic);
        header[8..12].copy_from_slice(&self.version.to_le_bytes());
        header[12..].copy_from_slice(&crc32fast::hash(payload).to_le_bytes());
    }

    /// Whether a later release wrote these bytes, so that they are not to be taken as damaged.
    pub fn is_newer(&self, bytes: &[u8]) -> bool {
        self.header(bytes).is_some_and(|(version, checksum)| {
            version > self.version && checksum == crc32fast::hash(&bytes[HEADER..])
        })
    }

    /// A sound record's version and payload. The version says what type to [decode](Self::decode).
    pub fn unseal<'a>(&self, bytes: &'a [u8]) -> Result<(u32, &'a [u8])> {
        let name = self.name;
        let (version, checksum) =
            self.header(bytes).ok_or_else(|| bad_input!("this is not a laohu {name}"))?;
        let payload = &bytes[HEADER..];
        require!(checksum == crc32fast::hash(payload), "this {name} is cut off or altered");
        super::require_version(version, self.version)?;
        Ok((version, payload))
    }

    pub fn decode<T: DeserializeOwned>(&self, payload: &[u8]) -> Result<T> {
        postcard::from_bytes(payload)
            .map_err(|cause| bad_input!("this {} is damaged: {cause}", self.name))
    }

    pub fn decode_named<T: DeserializeOwned>(&self, payload: &[u8]) -> Result<T> {
        rmp_serde::from_slice(payload)
            .map_err(|cause| bad_input!("this {} is damaged: {cause}", self.name))
    }

    fn header(&self, bytes: &[u8]) -> Option<(u32, u32)> {
        let (version, rest) = bytes.strip_prefix(&self.magic)?.split_first_chunk()?;
        Some((u32::from_le_bytes(*version), u32::from_le_bytes(*rest.first_chunk()?)))
    }
}
