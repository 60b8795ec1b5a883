//! `peers/library.cu`, built and loaded.

use crate::shared_library::{self, PeerFile};
use anyhow::{Result, bail};
use bytemuck::Pod;
use std::ffi::{CStr, c_char, c_int};
use std::path::PathBuf;
use std::process::Command;
use std::{env, ptr};

/// Null, or the text of an error.
type Status = *const c_char;

/// A path from the folder of `$NVCC`, or the same if that is not set.
pub fn beside_nvcc(path: &str) -> PathBuf {
    PathBuf::from(env::var_os("NVCC").unwrap_or_default()).with_file_name(path)
}

pub struct Library(&'static libloading::Library);

impl Library {
    /// `None` if there is no nvcc.
    pub fn with_nvcc(architecture: &str) -> Result<Option<Self>> {
        let mut nvcc = Command::new(env::var_os("NVCC").unwrap_or_else(|| "nvcc".into()));
        // The nvcc on PyPI looks for its libraries in a folder that it does not have.
        nvcc.arg("-L").arg(beside_nvcc("../lib"));
        nvcc.args(["-O3", "-Xcompiler=-fPIC", &format!("--gpu-architecture={architecture}")]);
        Self::build(&mut nvcc)
    }

    /// `None` if there is no such compiler.
    pub fn build(compiler: &mut Command) -> Result<Option<Self>> {
        let source = PeerFile {
            file_name: "peers.cu",
            text: include_str!("../../peers/library.cu"),
            libraries: &[],
            complaint: "the peers that use CUB do not compile",
        };
        Ok(shared_library::build(compiler, &source)?.map(Self))
    }

    /// # Safety
    /// `F` points to a function with the signature of `peer_NAME`.
    unsafe fn call<F: Copy>(&self, name: &str, call: impl FnOnce(F) -> Status) -> Result<()> {
        // SAFETY: `F` is the function's type.
        let status = call(*unsafe { self.0.get::<F>(format!("peer_{name}").as_bytes()) }?);
        if !status.is_null() {
            // SAFETY: the text of a CUDA error is static, and ends in NUL.
            let reason = unsafe { CStr::from_ptr(status) }.to_string_lossy();
            bail!("the peer's {name} failed: {reason}");
        }
        Ok(())
    }

    /// # Safety
    /// Both addresses, on the host or on the device, have room for `bytes`.
    unsafe fn copy(&self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        type Copy = unsafe extern "C" fn(*mut u8, *const u8, usize) -> Status;
        // SAFETY: that is its signature, and the caller vouches for the addresses.
        unsafe { self.call("copy", |copy: Copy| copy(to, from, bytes)) }
    }

    /// Three arrays on the device. The input and the output start as `words`.
    pub fn arrays<T: Pod>(&self, words: &[T]) -> Result<Arrays<'_>> {
        const { assert!(size_of::<T>() == size_of::<u32>()) };
        type Allocate = unsafe extern "C" fn(*mut *mut u8, usize) -> Status;
        let bytes = size_of_val(words);
        let mut arrays = Arrays { library: self, addresses: [ptr::null_mut(); 3], bytes };
        for address in &mut arrays.addresses {
            // SAFETY: that is its signature, and the address is then that of so many bytes.
            unsafe {
                self.call("allocate", |allocate: Allocate| allocate(address, bytes))?;
                self.copy(*address, words.as_ptr().cast(), bytes)?;
            }
        }
        Ok(arrays)
    }
}

/// An input, an output and a spare, all of one length.
pub struct Arrays<'a> {
    library: &'a Library,
    addresses: [*mut u8; 3],
    bytes: usize,
}

#[derive(Clone, Copy)]
pub enum Algorithm {
    Scan,
    Sum,
    Sort,
}

impl Arrays<'_> {
    pub fn copy_input(&self) -> Result<()> {
        // SAFETY: both have that size.
        unsafe { self.library.copy(self.addresses[1], self.addresses[0], self.bytes) }
    }

    pub fn run(&self, algorithm: Algorithm) -> Result<()> {
        type Run = unsafe extern "C" fn(*const u8, *mut u8, *mut u8, c_int) -> Status;
        let name = match algorithm {
            Algorithm::Scan => "scan",
            Algorithm::Sum => "sum",
            Algorithm::Sort => "sort",
        };
        let [input, output, spare] = self.addresses;
        let len = c_int::try_from(self.bytes / size_of::<u32>())?;
        // SAFETY: every algorithm has that signature, and keeps to so many words of each array.
        unsafe { self.library.call(name, |run: Run| run(input, output, spare, len)) }
    }

    pub fn output<T: Pod>(&self) -> Result<Vec<T>> {
        let mut words = vec![T::zeroed(); self.bytes / size_of::<T>()];
        let (to, bytes) = (words.as_mut_ptr().cast(), size_of_val(&words[..]));
        // SAFETY: neither has fewer bytes.
        unsafe { self.library.copy(to, self.addresses[1], bytes)? };
        Ok(words)
    }
}

impl Drop for Arrays<'_> {
    fn drop(&mut self) {
        type Free = unsafe extern "C" fn(*mut u8) -> Status;
        for address in self.addresses {
            // SAFETY: that is its signature, and the address is null or this value's own.
            drop(unsafe { self.library.call("free", |free: Free| free(address)) });
        }
    }
}
