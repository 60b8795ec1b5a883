//! `printf`, which the vendors implement in their drivers and runtimes.
//!
//! A kernel that prints is compiled with a `printf` that writes its arguments, and then its format,
//! to a special address. No other kernel's source is changed.

use crate::heap::Heap;
use isokern_runtime::gpu::Compiler;
use isokern_runtime::{Failure, Resources, Source, Target};
use std::collections::HashMap;
use std::ffi::CStr;
use std::io::{self, Write};

/// The address is that of `Space::Console`.
const PRINTF: &str = r#"
#define RS_SEND(at, word) ((volatile unsigned long long*)(4ull << 32))[at] = (unsigned long long)(word)
template <class T> static __device__ void rs_send(T value) { RS_SEND(1, value); }
template <class... T> static __device__ void rs_printf(const char* format, T... values) {
    (rs_send(values), ...);
    RS_SEND(0, format);
}
#define printf rs_printf
#line 1
"#;

/// A vendor's compiler, with that `printf`.
pub(crate) struct Redirected(pub Box<dyn Compiler>);

impl Compiler for Redirected {
    fn target(&self) -> Target {
        self.0.target()
    }

    fn require(&self) -> Result<(), Failure> {
        self.0.require()
    }

    fn fingerprint(&self, fast_math: bool) -> Option<String> {
        Some(self.0.fingerprint(fast_math)? + PRINTF)
    }

    fn rank_of(&self, architecture: &str) -> Option<u32> {
        self.0.rank_of(architecture)
    }

    fn compile(&self, source: Source<'_>) -> Result<Vec<u8>, Failure> {
        let prelude = if source.text.contains("printf(") { PRINTF } else { "" };
        self.0.compile(Source { text: &[prelude, source.text].concat(), ..source })
    }

    fn unpack<'a>(&self, binary: &'a [u8]) -> (&'a [u8], Resources) {
        self.0.unpack(binary)
    }
}

/// The arguments that each thread has sent for its next format.
#[derive(Default)]
pub(crate) struct Printer(HashMap<u32, Vec<u64>>);

impl Printer {
    pub fn take(&mut self, thread: u32, offset: usize, word: u64, heap: &mut Heap) {
        if offset != 0 {
            return self.0.entry(thread).or_default().push(word);
        }
        let mut string = |address| {
            let bytes = heap.find(address).and_then(|(memory, at)| memory.bytes.get(at..));
            bytes
                .and_then(|it| CStr::from_bytes_until_nul(it).ok())
                .unwrap_or_default()
                .to_bytes()
                .to_vec()
        };
        let (format, mut line) = (string(word), Vec::new());
        let mut arguments = self.0.remove(&thread).unwrap_or_default().into_iter();
        let mut format = format.into_iter();
        while let Some(byte) = format.next() {
            if byte != b'%' {
                line.push(byte);
                continue;
            }
            let mut conversion = vec![byte];
            while conversion.len() == 1 || !b"%sdu".contains(&conversion[conversion.len() - 1]) {
                conversion.push(format.next().unwrap_or(b'%'));
            }
            let kind = conversion[conversion.len() - 1];
            let argument = if kind == b'%' { 0 } else { arguments.next().unwrap_or_default() };
            line.extend(match kind {
                b's' => string(argument),
                _ if argument == 0 && conversion.starts_with(b"%.0") => Vec::new(),
                b'd' => (argument as i64).to_string().into_bytes(),
                b'u' => argument.to_string().into_bytes(),
                _ => vec![b'%'],
            });
        }
        drop(io::stdout().write_all(&line));
    }
}
