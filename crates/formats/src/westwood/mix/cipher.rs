//! The encrypted index: a Blowfish key, stored under one RSA key pair that every game shares.
//! Both halves of the pair are in the games' published source. It is obfuscation, not a secret.

use blowfish::Blowfish;
use blowfish::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};
use num_bigint::BigUint;

const MODULUS: &[u8] =
    b"51bcda086d39fce4565160d651713fa2e8aa54fa6682b04aabdd0e6af8b0c1e6d1fb4f3daa437f15";
const READING_EXPONENT: &[u8] = b"10001";
const WRITING_EXPONENT: &[u8] =
    b"0a5637bc99139c47c422c67c54105e5bdbd0aeae4ab4d4334358274e1bdf5706a1fbf4e682893081";

const KEY_SIZE: usize = 56;
const PLAIN_HALF: usize = 39;
const SEALED_HALF: usize = 40;
pub(super) const BLOCK_SIZE: usize = 8;

/// The 80 bytes from which a game recovers the key of an encrypted index.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KeyBlock(pub [u8; Self::SIZE]);

impl KeyBlock {
    /// Its size in a file.
    pub const SIZE: usize = 2 * SEALED_HALF;

    /// Seals a Blowfish key.
    pub fn seal(key: &[u8; KEY_SIZE]) -> Self {
        let mut block = [0; Self::SIZE];
        for (plain, sealed) in key.chunks(PLAIN_HALF).zip(block.chunks_mut(SEALED_HALF)) {
            raise(plain, WRITING_EXPONENT, sealed);
        }
        Self(block)
    }

    /// The Blowfish key. What follows it is not always zero in real files, so it is not checked.
    pub fn key(&self) -> [u8; KEY_SIZE] {
        let mut key = [0; KEY_SIZE];
        for (sealed, plain) in self.0.chunks(SEALED_HALF).zip(key.chunks_mut(PLAIN_HALF)) {
            raise(sealed, READING_EXPONENT, plain);
        }
        key
    }
}

/// A fixed key, so that packing is deterministic.
impl Default for KeyBlock {
    fn default() -> Self {
        Self::seal(b"Callsheet packs every index with this key. It is public.")
    }
}

/// Raises a little-endian number to a power, and keeps as many low bytes as `result` holds.
fn raise(number: &[u8], exponent: &[u8], result: &mut [u8]) {
    let constant = |hex| BigUint::parse_bytes(hex, 16).expect("the constants are hex");
    let raised = BigUint::from_bytes_le(number).modpow(&constant(exponent), &constant(MODULUS));
    result.iter_mut().zip(raised.to_bytes_le()).for_each(|(slot, byte)| *slot = byte);
}

/// Blowfish in ECB mode, over whole blocks.
pub(super) struct Cipher(Box<Blowfish>);

impl Cipher {
    pub(super) fn new(block: &KeyBlock) -> Self {
        Self(Box::new(Blowfish::new(&block.key().into())))
    }

    pub(super) fn decrypt(&self, bytes: &mut [u8]) {
        for block in bytes.as_chunks_mut::<BLOCK_SIZE>().0 {
            self.0.decrypt_block(block.into());
        }
    }

    pub(super) fn encrypt(&self, bytes: &mut [u8]) {
        for block in bytes.as_chunks_mut::<BLOCK_SIZE>().0 {
            self.0.encrypt_block(block.into());
        }
    }
}
