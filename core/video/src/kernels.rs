//! The three steps of drawing that the compiler cannot vectorise by itself, because they shuffle
//! bytes. They have a portable form, and forms for AVX2 and WebAssembly that tests hold equal to it.

use crate::line::{CHUNK, Chunk};

/// A set of bytes: `n` is a member if bit `n % 8` of byte `n / 8` is set.
pub(crate) type ByteSet = [u8; 32];

pub(crate) trait Kernels: Copy {
    /// 32 text dots, from four bytes of each bit plane.
    fn join_planes(self, planes: [[u8; 4]; 4]) -> Chunk;

    /// 16 dots from eight bytes of pattern RAM, each with `block` added.
    fn unpack_dots(self, packed: u64, mirrored: bool, block: u8) -> [u8; 16];

    /// `0xFF` for each byte that is in the set, and 0 for the others.
    fn members(self, set: &ByteSet, bytes: &Chunk) -> Chunk;
}

#[derive(Clone, Copy)]
pub(crate) struct Portable;

/// Each byte's bits, leftmost dot first, spread to one a byte.
static SPREAD_BITS: [u64; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        let mut dot = 0;
        while dot < 8 {
            table[byte] |= (byte as u64 >> (7 - dot) & 1) << (8 * dot);
            dot += 1;
        }
        byte += 1;
    }
    table
};

impl Kernels for Portable {
    #[inline(always)]
    fn join_planes(self, planes: [[u8; 4]; 4]) -> Chunk {
        let mut chunk = [0; CHUNK];
        for (column, dots) in chunk.as_chunks_mut().0.iter_mut().enumerate() {
            let bits = |plane: usize| SPREAD_BITS[usize::from(planes[plane][column])] << plane;
            *dots = (bits(0) | bits(1) | bits(2) | bits(3)).to_le_bytes();
        }
        chunk
    }

    #[inline(always)]
    fn unpack_dots(self, packed: u64, mirrored: bool, block: u8) -> [u8; 16] {
        let unpack = |packed: u64| {
            let pairs = (packed | packed << 16) & 0x0000_FFFF_0000_FFFF;
            let pairs = (pairs | pairs << 8) & 0x00FF_00FF_00FF_00FF;
            (pairs >> 4 | pairs << 8) & 0x0F0F_0F0F_0F0F_0F0F | u64::from_ne_bytes([block; 8])
        };
        let dots =
            u128::from(unpack(packed & 0xFFFF_FFFF)) | u128::from(unpack(packed >> 32)) << 64;
        if mirrored {
            dots.to_be_bytes()
        } else {
            dots.to_le_bytes()
        }
    }

    #[inline(always)]
    fn members(self, set: &ByteSet, bytes: &Chunk) -> Chunk {
        let mut members = [0; CHUNK];
        for (member, byte) in members.iter_mut().zip(bytes) {
            *member = set[usize::from(byte / 8)];
        }
        for (member, byte) in members.iter_mut().zip(bytes) {
            *member = (*member >> (byte % 8) & 1).wrapping_neg();
        }
        members
    }
}

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Avx2;

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{ByteSet, Chunk, Kernels};

    /// Proof that the processor has AVX2: [`Avx2::detect`] is the only way to get one.
    #[derive(Clone, Copy)]
    pub(crate) struct Avx2(());

    impl Avx2 {
        #[inline]
        pub fn detect() -> Option<Self> {
            is_x86_feature_detected!("avx2").then_some(Self(()))
        }
    }

    const EACH_BYTE: i64 = 0x0101_0101_0101_0101;
    const BITS_LOW_FIRST: i64 = i64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]);
    const FORWARDS: u128 = 0x0F0E_0D0C_0B0A_0908_0706_0504_0302_0100;
    static DOT_ORDERS: [u128; 2] = [FORWARDS, FORWARDS.swap_bytes()];

    impl Kernels for Avx2 {
        #[inline(always)]
        fn join_planes(self, planes: [[u8; 4]; 4]) -> Chunk {
            // SAFETY: `self` proves AVX2, and any 32 bytes are a `Chunk`.
            unsafe {
                let byte_of_dot = _mm256_setr_epi64x(0, EACH_BYTE, 2 * EACH_BYTE, 3 * EACH_BYTE);
                let bit_of_dot = _mm256_set1_epi64x(BITS_LOW_FIRST.swap_bytes());
                let mut dots = _mm256_setzero_si256();
                for plane in [3, 2, 1, 0] {
                    let bytes = _mm256_set1_epi32(i32::from_le_bytes(planes[plane]));
                    let bits =
                        _mm256_and_si256(_mm256_shuffle_epi8(bytes, byte_of_dot), bit_of_dot);
                    let minus_one_if_set = _mm256_cmpeq_epi8(bits, bit_of_dot);
                    dots = _mm256_sub_epi8(_mm256_add_epi8(dots, dots), minus_one_if_set);
                }
                transmute(dots)
            }
        }

        #[inline(always)]
        fn unpack_dots(self, packed: u64, mirrored: bool, block: u8) -> [u8; 16] {
            // SAFETY: `self` proves AVX2, and any 16 bytes are a value of each of these types.
            unsafe {
                let packed = _mm_cvtsi64_si128(packed as i64);
                let pairs = _mm_unpacklo_epi8(_mm_srli_epi16(packed, 4), packed);
                let order = transmute::<u128, __m128i>(DOT_ORDERS[usize::from(mirrored)]);
                let dots = _mm_and_si128(_mm_shuffle_epi8(pairs, order), _mm_set1_epi8(15));
                transmute(_mm_or_si128(dots, _mm_set1_epi8(block as i8)))
            }
        }

        #[inline(always)]
        fn members(self, set: &ByteSet, bytes: &Chunk) -> Chunk {
            // SAFETY: `self` proves AVX2, and any 32 bytes are a value of each of these types.
            unsafe {
                let [low, high] = transmute::<ByteSet, [__m128i; 2]>(*set);
                let bytes = transmute::<Chunk, __m256i>(*bytes);
                let place = _mm256_and_si256(_mm256_srli_epi16(bytes, 3), _mm256_set1_epi8(15));
                let low = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(low), place);
                let high = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(high), place);
                let eight_members = _mm256_blendv_epi8(low, high, bytes);
                let bit_number = _mm256_and_si256(bytes, _mm256_set1_epi8(7));
                let bit = _mm256_shuffle_epi8(_mm256_set1_epi64x(BITS_LOW_FIRST), bit_number);
                transmute(_mm256_cmpeq_epi8(_mm256_and_si256(eight_members, bit), bit))
            }
        }
    }
}

/// What needs no detecting: a WebAssembly module is built for SIMD or it is not.
#[cfg(not(target_feature = "simd128"))]
pub(crate) const BASELINE: Portable = Portable;
#[cfg(target_feature = "simd128")]
pub(crate) const BASELINE: simd128::Simd128 = simd128::Simd128;

#[cfg(target_feature = "simd128")]
mod simd128 {
    use std::arch::wasm32::*;

    use super::{ByteSet, Chunk, Kernels, Portable};

    #[derive(Clone, Copy)]
    pub(crate) struct Simd128;

    #[inline(always)]
    fn vector(bytes: [u8; 16]) -> v128 {
        let number = u128::from_le_bytes(bytes);
        u64x2(number as u64, (number >> 64) as u64)
    }

    #[inline(always)]
    fn bytes(vector: v128) -> [u8; 16] {
        let [low, high] = [
            u64x2_extract_lane::<0>(vector),
            u64x2_extract_lane::<1>(vector),
        ];
        (u128::from(low) | u128::from(high) << 64).to_le_bytes()
    }

    impl Kernels for Simd128 {
        #[inline(always)]
        fn join_planes(self, planes: [[u8; 4]; 4]) -> Chunk {
            Portable.join_planes(planes)
        }

        #[inline(always)]
        fn unpack_dots(self, packed: u64, mirrored: bool, block: u8) -> [u8; 16] {
            let packed = u64x2_splat(packed);
            let pairs = u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(
                u16x8_shr(packed, 4),
                packed,
            );
            let dots = v128_or(v128_and(pairs, u8x16_splat(15)), u8x16_splat(block));
            bytes(if mirrored {
                u8x16_shuffle::<15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0>(dots, dots)
            } else {
                dots
            })
        }

        #[inline(always)]
        fn members(self, set: &ByteSet, chunk: &Chunk) -> Chunk {
            let [low, high] = [0, 1].map(|half| vector(set.as_chunks().0[half]));
            let bits = u64x2_splat(u64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]));
            let mut members = *chunk;
            for half in members.as_chunks_mut().0 {
                let place = u8x16_shr(vector(*half), 3);
                // A swizzle gives zero for a place beyond its table.
                let high_place = v128_xor(place, u8x16_splat(16));
                let eight = v128_or(u8x16_swizzle(low, place), u8x16_swizzle(high, high_place));
                let bit = u8x16_swizzle(bits, v128_and(vector(*half), u8x16_splat(7)));
                *half = bytes(u8x16_eq(v128_and(eight, bit), bit));
            }
            members
        }
    }
}
