//! A share on its way to another process: little-endian words of 32 bits, and then their hash.

use xxhash_rust::xxh3::xxh3_64;

use super::{Product, Share};
use crate::search::Span;
use crate::{Error, Result};

const PRODUCTS: [Product; 3] = [Product::Count, Product::Concepts, Product::Edges];

impl Share {
    /// The share as bytes, for the same version of this library to read.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut words = vec![self.product as u32, self.min_support, self.index, self.shares];
        words.extend([(self.fingerprint >> 32) as u32, self.fingerprint as u32]);
        for path in self.spans.iter().flat_map(|span| [&span.from, &span.to]) {
            words.push(path.len() as u32);
            words.extend(path);
        }
        let mut bytes: Vec<_> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// Reads what [`Share::to_bytes`] wrote.
    ///
    /// # Errors
    /// If the bytes are damaged.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::read(bytes).ok_or(Error::Unshareable("the bytes are not those of a share"))
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        let (bytes, &hash) = bytes.split_last_chunk()?;
        let words: Vec<_> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let (&[product, min_support, index, shares, high, low], mut rest) =
            words.split_first_chunk()?;
        let mut path = || {
            let &len = rest.split_off_first()?;
            rest.split_off(..len as usize).map(<[u32]>::to_vec)
        };
        let spans = std::iter::from_fn(|| Some(Span { from: path()?, to: path()? })).collect();
        let product = *PRODUCTS.get(product as usize)?;
        let fingerprint = u64::from(high) << 32 | u64::from(low);
        let whole = u64::from_le_bytes(hash) == xxh3_64(bytes) && index < shares;
        whole.then_some(Self { product, min_support, index, shares, fingerprint, spans })
    }
}
