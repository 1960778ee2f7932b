//! The bytes that a checksum hashes for a value: postcard's wire format, which is the same on every machine.
//!
//! postcard's own serializer cannot treat floats specially, and takes several times as long.

use postcard::{Error, Result};
use serde::{Serialize, Serializer, ser};

/// Each is the encoding of the replay format with the same number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Encoding {
    /// Floats have their own bits.
    Version1,
    /// -0.0 is written as 0.0, and every NaN as one NaN. Which of them `min`, `max` or `0.0 / 0.0` gives depends on the
    /// processor and on the optimizer.
    Version2,
}

impl Encoding {
    pub(crate) const CURRENT: Self = Self::Version2;
}

const F32_NAN: u32 = 0x7fc0_0000;
const F64_NAN: u64 = 0x7ff8_0000_0000_0000;
/// The top bit of a varint's byte, which says that another follows.
const MORE: u8 = 0x80;
/// That bit in each byte before the one with this index.
static MORE_BEFORE: [u64; 8] = {
    let mut words = [0; 8];
    let mut last_byte = 1;
    while last_byte < 8 {
        words[last_byte] = words[last_byte - 1] << 8 | MORE as u64;
        last_byte += 1;
    }
    words
};

/// The latest bytes are moved to the rest when they are this many.
const LATEST_BYTES: usize = 1024;

pub(super) struct Encoder {
    earlier: Vec<u8>,
    /// Small values go here first. A write to a `Vec` would have to read its length back from memory, and so wait for
    /// the write before it.
    latest: [u8; LATEST_BYTES + size_of::<u64>()],
    latest_len: usize,
    encoding: Encoding,
    /// It is added to every float. 0.0 turns -0.0 into 0.0, and -0.0 changes nothing.
    zero: f32,
}

impl Encoder {
    pub(super) fn new(encoding: Encoding, capacity: usize) -> Self {
        let zero = match encoding {
            Encoding::Version1 => -0.0,
            Encoding::Version2 => 0.0,
        };
        Self { earlier: Vec::with_capacity(capacity), latest: [0; _], latest_len: 0, encoding, zero }
    }

    /// How many bytes it holds.
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.earlier.len() + self.latest_len
    }

    /// All that it holds.
    #[cold]
    #[inline(never)]
    pub(super) fn bytes(&mut self) -> &mut Vec<u8> {
        self.earlier.extend_from_slice(&self.latest[..std::mem::take(&mut self.latest_len)]);
        &mut self.earlier
    }

    #[inline(always)]
    fn put<const N: usize>(&mut self, bytes: [u8; N]) -> Result<()> {
        self.put_first(N, bytes)
    }

    #[inline(always)]
    fn put_first<const N: usize>(&mut self, count: usize, bytes: [u8; N]) -> Result<()> {
        let mut start = self.latest_len;
        if start >= LATEST_BYTES {
            self.bytes();
            start = 0;
        }
        self.latest[start..start + N].copy_from_slice(&bytes);
        self.latest_len = start + count;
        Ok(())
    }

    /// The bits to write for a NaN that has its `own`.
    #[cold]
    #[inline(never)]
    fn nan<T>(&self, own: T, common: T) -> T {
        match self.encoding {
            Encoding::Version1 => own,
            Encoding::Version2 => common,
        }
    }

    /// Seven bits to a byte, lowest first. The lengths of coordinates are too varied for a loop's branch to be
    /// predicted, so up to eight bytes are made in one word.
    #[inline(always)]
    fn varint(&mut self, value: u64) -> Result<()> {
        if value < u64::from(MORE) {
            return self.put([value as u8]);
        }
        if value >> 56 != 0 {
            return self.long_varint(value.into());
        }
        // Each line halves the groups of bits and moves the upper halves up: 56 in one, 28 in each half of the word,
        // 14 in each quarter, 7 in each byte. Adding 15, 3 or 1 times a half moves it by 4, 2 or 1 bits.
        let halves = value + (value & 0x00ff_ffff_f000_0000) * 15;
        let quarters = halves + (halves & 0x0fff_c000_0fff_c000) * 3;
        let groups = quarters + (quarters & 0x3f80_3f80_3f80_3f80);
        let last_byte = (groups | 1).ilog2() as usize / 8;
        self.put_first(last_byte + 1, (groups | MORE_BEFORE[last_byte]).to_le_bytes())
    }

    #[inline(never)]
    fn long_varint(&mut self, mut value: u128) -> Result<()> {
        while value >= u128::from(MORE) {
            self.put([value as u8 | MORE])?;
            value >>= 7;
        }
        self.put([value as u8])
    }

    /// Zigzag: 0, -1, 1, -2 become 0, 1, 2, 3, so that small numbers of either sign are short.
    #[inline(always)]
    fn signed_varint(&mut self, value: i64) -> Result<()> {
        self.varint((value << 1 ^ value >> 63) as u64)
    }

    #[inline(always)]
    fn length(&mut self, length: Option<usize>) -> Result<&mut Self> {
        self.varint(length.ok_or(Error::SerializeSeqLengthUnknown)? as u64)?;
        Ok(self)
    }
}

/// Methods of `Serializer`, each as `name(arguments) -> output { body }`. They are all inlined, so that a derived
/// `Serialize` becomes straight code.
macro_rules! methods {
    ($this:ident; $($name:ident $(<$generic:ident>)? ($($argument:tt: $type:ty),*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name $(<$generic: Serialize + ?Sized>)? ($this, $($argument: $type),*) -> Result<$output> $body
    )*};
}

type Name = &'static str;

impl Serializer for &mut Encoder {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    fn is_human_readable(&self) -> bool {
        false
    }

    #[inline(always)]
    fn serialize_f32(self, value: f32) -> Result<()> {
        let bits = match value.is_nan() {
            true => self.nan(value.to_bits(), F32_NAN),
            false => (value + self.zero).to_bits(),
        };
        self.put(bits.to_le_bytes())
    }

    #[inline(always)]
    fn serialize_f64(self, value: f64) -> Result<()> {
        let bits = match value.is_nan() {
            true => self.nan(value.to_bits(), F64_NAN),
            false => (value + f64::from(self.zero)).to_bits(),
        };
        self.put(bits.to_le_bytes())
    }

    #[inline]
    fn serialize_bytes(self, bytes: &[u8]) -> Result<()> {
        self.length(Some(bytes.len()))?.bytes().extend_from_slice(bytes);
        Ok(())
    }

    methods! {
        self;
        serialize_bool(value: bool) -> () { self.put([value.into()]) }
        serialize_u8(value: u8) -> () { self.put([value]) }
        serialize_u16(value: u16) -> () { self.varint(value.into()) }
        serialize_u32(value: u32) -> () { self.varint(value.into()) }
        serialize_u64(value: u64) -> () { self.varint(value) }
        serialize_u128(value: u128) -> () { self.long_varint(value) }
        serialize_i8(value: i8) -> () { self.put([value as u8]) }
        serialize_i16(value: i16) -> () { self.signed_varint(value.into()) }
        serialize_i32(value: i32) -> () { self.serialize_u32((value << 1 ^ value >> 31) as u32) }
        serialize_i64(value: i64) -> () { self.signed_varint(value) }
        serialize_i128(value: i128) -> () { self.long_varint((value << 1 ^ value >> 127) as u128) }
        serialize_char(value: char) -> () { self.serialize_str(value.encode_utf8(&mut [0; 4])) }
        serialize_str(text: &str) -> () { self.serialize_bytes(text.as_bytes()) }

        serialize_none() -> () { self.put([0]) }
        serialize_some<T>(value: &T) -> () { self.put([1]).and_then(|()| value.serialize(self)) }
        serialize_seq(length: Option<usize>) -> Self { self.length(length) }
        serialize_map(length: Option<usize>) -> Self { self.length(length) }

        // A struct or a tuple is just its fields.
        serialize_unit() -> () { Ok(()) }
        serialize_unit_struct(_: Name) -> () { Ok(()) }
        serialize_newtype_struct<T>(_: Name, value: &T) -> () { value.serialize(self) }
        serialize_tuple(_: usize) -> Self { Ok(self) }
        serialize_tuple_struct(_: Name, _: usize) -> Self { Ok(self) }
        serialize_struct(_: Name, _: usize) -> Self { Ok(self) }

        // A variant is its number, then its fields.
        serialize_unit_variant(_: Name, variant: u32, _: Name) -> () { self.varint(variant.into()) }
        serialize_newtype_variant<T>(_: Name, variant: u32, _: Name, value: &T) -> () {
            self.varint(variant.into()).and_then(|()| value.serialize(self))
        }
        serialize_tuple_variant(_: Name, variant: u32, _: Name, _: usize) -> Self {
            self.varint(variant.into()).map(|()| self)
        }
        serialize_struct_variant(_: Name, variant: u32, _: Name, _: usize) -> Self {
            self.varint(variant.into()).map(|()| self)
        }
    }
}

/// The parts of a compound value follow each other with nothing between or after them.
macro_rules! compounds {
    ($($trait:ident: $($method:ident($($key:ty)?)),*;)*) => {$(
        impl ser::$trait for &mut Encoder {
            type Ok = ();
            type Error = Error;

            $(
                #[inline(always)]
                fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Result<()> {
                    value.serialize(&mut **self)
                }
            )*

            #[inline(always)]
            fn end(self) -> Result<()> {
                Ok(())
            }
        }
    )*};
}

compounds! {
    SerializeSeq: serialize_element();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeMap: serialize_key(), serialize_value();
    SerializeStruct: serialize_field(Name);
    SerializeStructVariant: serialize_field(Name);
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::Rng;

    fn assert_is_postcard(value: &(impl Serialize + std::fmt::Debug)) {
        let mut encoder = Encoder::new(Encoding::Version1, 0);
        value.serialize(&mut encoder).unwrap();
        assert_eq!(*encoder.bytes(), postcard::to_stdvec(value).unwrap(), "{value:?}");
    }

    #[test]
    fn numbers_of_every_length_are_written_as_postcard_writes_them() {
        let mut rng = Rng::new(1);
        for shift in 0..64 {
            for bits in [1 << shift, (1 << shift) - 1, u64::MAX << shift, rng.bits() >> shift] {
                let wide = u128::from(bits) << shift;
                assert_is_postcard(&(bits as u8, bits as u16, bits as u32, bits, wide));
                assert_is_postcard(&(bits as i8, bits as i16, bits as i32, bits as i64, !(wide as i128)));
                assert_is_postcard(&(f32::from_bits(bits as u32), f64::from_bits(bits)));
            }
        }
    }

    #[test]
    fn so_are_long_lists_with_text_among_them() {
        let mut rng = Rng::new(2);
        let item = |_| (rng.bits() >> rng.int(0..64), rng.chance(0.001).then(|| "text".repeat(400)));
        assert_is_postcard(&Vec::from_iter((0..5000).map(item)));
    }

    #[test]
    fn so_is_every_shape_of_value() {
        #[derive(Debug, Serialize)]
        enum Shape {
            Unit,
            Newtype(Option<char>),
            Tuple(bool, ()),
            Struct { text: String, table: BTreeMap<u8, Vec<i16>> },
        }
        #[derive(Debug, Serialize)]
        struct Pair(Shape, Shape);
        let table = BTreeMap::from([(1, vec![-300; 200]), (2, Vec::new())]);
        assert_is_postcard(&Pair(Shape::Unit, Shape::Tuple(true, ())));
        assert_is_postcard(&[Shape::Newtype(Some('é')), Shape::Newtype(None)]);
        assert_is_postcard(&Shape::Struct { text: "café".into(), table });
    }

    #[test]
    fn only_the_second_version_writes_zeros_alike_and_nans_alike() {
        let bytes = |encoding, floats: ([f32; 2], [f64; 2])| {
            let mut encoder = Encoder::new(encoding, 0);
            floats.serialize(&mut encoder).unwrap();
            encoder.bytes().clone()
        };
        let odd = ([-0.0, f32::from_bits(0xff80_0001)], [-0.0, f64::from_bits(0xfff0_0000_0000_0001)]);
        let plain = ([0.0, f32::from_bits(F32_NAN)], [0.0, f64::from_bits(F64_NAN)]);
        assert_eq!(bytes(Encoding::Version1, odd), postcard::to_stdvec(&odd).unwrap());
        assert_eq!(bytes(Encoding::Version1, plain), postcard::to_stdvec(&plain).unwrap());
        assert_eq!(bytes(Encoding::Version2, odd), postcard::to_stdvec(&plain).unwrap());
    }
}
