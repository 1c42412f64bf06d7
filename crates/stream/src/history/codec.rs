//! The values that records are made of.
//!
//! A column is split into planes, one for each byte of its values, and each plane is compressed
//! alone. So the entropy coder sees like with like, and decoding is a few loops that vectorise.

use std::cell::RefCell;

use zstd::bulk::{Compressor, Decompressor};

use super::error::{Result, damaged, ensure};

/// The most that a frame holds, so that memory follows the bytes read, not a length claimed.
const FRAME_BYTES: usize = 1 << 20;

thread_local! {
    // Planes have few long matches, so higher levels are slower and no smaller.
    static COMPRESSOR: RefCell<Compressor<'static>> =
        Compressor::new(1).expect("1 is a level").into();
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

/// What a column can be read as.
pub(super) trait Cell: Copy + Default + Into<u64> {
    fn with_byte(self, byte: u8, plane: usize) -> Self;
}

macro_rules! cell {
    ($($type:ty),*) => {$(
        impl Cell for $type {
            #[inline]
            fn with_byte(self, byte: u8, plane: usize) -> Self {
                self | Self::from(byte) << (8 * plane)
            }
        }
    )*};
}
cell!(u8, u32, u64);

#[derive(Default)]
pub(super) struct Encoder(pub Vec<u8>);

impl Encoder {
    pub fn number(&mut self, number: u64) {
        self.0.extend(number.to_le_bytes());
    }

    pub fn count(&mut self, count: usize) {
        self.number(count as u64);
    }

    pub fn signed(&mut self, number: i64) {
        self.number(number.cast_unsigned());
    }

    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) {
        self.count(bytes.as_ref().len());
        self.0.extend(bytes.as_ref());
    }

    /// Bytes whose number the reader knows.
    pub fn compressed(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(FRAME_BYTES) {
            let frame = COMPRESSOR.with_borrow_mut(|zstd| zstd.compress(chunk));
            self.bytes(frame.expect("any bytes can be compressed"));
        }
    }

    /// Values whose number the reader knows.
    pub fn column<T: Cell>(&mut self, values: &[T]) {
        let all = values.iter().fold(0, |all, &value| all | value.into());
        let bits = match all.checked_ilog2().map_or(1, |top| top as usize + 1) {
            bits @ ..=4 => bits.next_power_of_two(),
            bits => bits.next_multiple_of(8),
        };
        self.0.push(bits as u8);
        if bits < 8 {
            let pack = |group: &[T]| {
                group.iter().rfold(0, |byte, &value| byte << bits | value.into() as u8)
            };
            self.compressed(&values.chunks(8 / bits).map(pack).collect::<Vec<_>>());
        }
        for plane in 0..bits / 8 {
            let bytes = values.iter().map(|&value| (value.into() >> (8 * plane)) as u8);
            self.compressed(&bytes.collect::<Vec<_>>());
        }
    }

    /// Numbers that lie near those before them, as steps in the greatest unit that they share.
    pub fn series(&mut self, values: &[i64]) {
        let Some(&first) = values.first() else { return };
        let steps = || values.windows(2).map(|pair| pair[1].wrapping_sub(pair[0]));
        // Division is dear, and steps often repeat.
        let (mut unit, mut previous) = (0, 0);
        for step in steps() {
            if step != previous && unit != 1 {
                (unit, previous) = (gcd(step.unsigned_abs(), unit), step);
            }
        }
        let unit = i64::try_from(unit).unwrap_or(1).max(1);
        let mut previous = (0, 0);
        let code = |step| {
            if step != previous.0 {
                let units: i64 = if unit == 1 { step } else { step / unit };
                previous = (step, (units << 1 ^ units >> 63).cast_unsigned());
            }
            previous.1
        };
        self.signed(first);
        self.signed(unit);
        self.column(&steps().map(code).collect::<Vec<_>>());
    }
}

fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

pub(super) struct Decoder<'a>(pub &'a [u8]);

impl<'a> Decoder<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.0.split_off(..length).ok_or_else(|| damaged("a record ends early"))
    }

    pub fn number(&mut self) -> Result<u64> {
        Ok(u64::from_le_bytes(self.take(8)?.try_into().expect("eight bytes were taken")))
    }

    pub fn count(&mut self, most: usize) -> Result<usize> {
        let count = self.number()?;
        ensure(count <= most as u64).map(|()| count as usize)
    }

    pub fn flag(&mut self) -> Result<bool> {
        Ok(self.count(1)? == 1)
    }

    pub fn signed(&mut self) -> Result<i64> {
        self.number().map(u64::cast_signed)
    }

    pub fn bytes(&mut self) -> Result<&'a [u8]> {
        let length = self.count(usize::MAX)?;
        self.take(length)
    }

    pub fn text(&mut self) -> Result<&'a str> {
        str::from_utf8(self.bytes()?).map_err(|_| damaged("a record has text that is not UTF-8"))
    }

    pub fn compressed(&mut self, length: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while bytes.len() < length {
            let (frame, expected) = (self.bytes()?, FRAME_BYTES.min(length - bytes.len()));
            let chunk = DECOMPRESSOR.with_borrow_mut(|zstd| zstd.decompress(frame, expected));
            let chunk = chunk.ok().filter(|chunk| chunk.len() == expected);
            let chunk = chunk.ok_or_else(|| damaged("a record cannot be decompressed"))?;
            if bytes.is_empty() { bytes = chunk } else { bytes.extend(chunk) }
        }
        Ok(bytes)
    }

    pub fn column<T: Cell>(&mut self, count: usize) -> Result<Vec<T>> {
        let bits = usize::from(self.take(1)?[0]);
        let cell = |byte| T::default().with_byte(byte, 0);
        let mut values: Vec<_> = match bits {
            1 => unpack::<T, 8>(&self.compressed(count.div_ceil(8))?),
            2 => unpack::<T, 4>(&self.compressed(count.div_ceil(4))?),
            4 => unpack::<T, 2>(&self.compressed(count.div_ceil(2))?),
            _ => {
                ensure(bits % 8 == 0 && (1..=size_of::<T>()).contains(&(bits / 8)))?;
                self.compressed(count)?.into_iter().map(cell).collect()
            }
        };
        values.truncate(count);
        for plane in 1..bits / 8 {
            for (value, byte) in values.iter_mut().zip(self.compressed(count)?) {
                *value = value.with_byte(byte, plane);
            }
        }
        Ok(values)
    }

    pub fn series(&mut self, count: usize) -> Result<Vec<i64>> {
        let Some(steps) = count.checked_sub(1) else { return Ok(Vec::new()) };
        let (mut value, unit) = (self.signed()?, self.signed()?);
        let mut values = Vec::with_capacity(count);
        values.push(value);
        let advance = |code: u64| {
            let units = (code >> 1).cast_signed() ^ -(code & 1).cast_signed();
            value = value.wrapping_add(units.wrapping_mul(unit));
            value
        };
        // Most steps fit a byte, and widening them first would touch eight times the memory.
        match self.0.first() {
            Some(..=8) => {
                values.extend(self.column::<u8>(steps)?.into_iter().map(u64::from).map(advance))
            }
            _ => values.extend(self.column::<u64>(steps)?.into_iter().map(advance)),
        }
        Ok(values)
    }
}

/// The values of bytes that hold `N` each, the first in the lowest bits.
fn unpack<T: Cell, const N: usize>(bytes: &[u8]) -> Vec<T> {
    let value = |byte: u8, place| byte >> (place * 8 / N) & ((1 << (8 / N)) - 1);
    let group = |&byte| std::array::from_fn(|place| T::default().with_byte(value(byte, place), 0));
    bytes.iter().map(group).collect::<Vec<[T; N]>>().into_flattened()
}
