//! An emulated device that tests can watch and disturb.

use isokern::{Device, DeviceInfo, DeviceOptions, Failure, Target};
use isokern_runtime::{Backend, Code, Dispatch, Memory, Module, Resources, Source};
use isokern_test_support::emulator;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, RwLock};
use std::time::Duration;

/// What each run takes by the spy's clock.
pub const RUN_TIME: Duration = Duration::from_micros(250);

#[derive(Default)]
pub struct Spy {
    pub compiler: &'static str,
    /// Changes the source on its way to the compiler.
    pub tamper: Option<fn(&str) -> String>,
    pub lacks_f64: bool,
    pub refuses_binaries: bool,
    /// Makes binaries this much longer.
    pub padding: usize,
    /// No kernel runs while a test holds this for writing.
    pub gate: RwLock<()>,
    pub compilations: AtomicUsize,
    pub allocations: AtomicUsize,
    pub runs: AtomicUsize,
    pub pins: Arc<()>,
}

impl Spy {
    pub fn open(self, options: &DeviceOptions) -> Option<(Device, Arc<Self>)> {
        let (backend, spy) = self.backend()?;
        Some((Device::from_backend(backend, options).unwrap(), spy))
    }

    pub fn backend(self) -> Option<(Box<dyn Backend>, Arc<Self>)> {
        let inner = emulator(isokern_emulator::Machine::CUDA)?;
        let (mut info, spy) = (inner.info().clone(), Arc::new(self));
        info.has_f64 = !spy.lacks_f64;
        Some((Box::new(Watched { inner, info, spy: Arc::clone(&spy) }), spy))
    }
}

struct Watched {
    inner: Box<dyn Backend>,
    info: DeviceInfo,
    spy: Arc<Spy>,
}

impl Watched {
    fn module(&self, source: Source<'_>, text: &str) -> Result<Box<dyn Module>, Failure> {
        let inner = self.inner.load(Code::Source(Source { text, ..source }))?;
        let binary = [text.as_bytes(), &vec![b' '; self.spy.padding]].concat();
        Ok(Box::new(WatchedModule { inner, binary, spy: Arc::clone(&self.spy) }))
    }
}

impl Backend for Watched {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn target(&self) -> Option<Target> {
        self.inner.target()
    }

    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>, Failure> {
        self.spy.allocations.fetch_add(1, SeqCst);
        self.inner.allocate(bytes)
    }

    fn load(&self, code: Code<'_>) -> Result<Box<dyn Module>, Failure> {
        let Code::Source(source) = code else { panic!("native code was sent to a device") };
        self.spy.compilations.fetch_add(1, SeqCst);
        let tampered = self.spy.tamper.map(|tamper| tamper(source.text));
        self.module(source, tampered.as_deref().unwrap_or(source.text))
    }

    fn fingerprint(&self, _: bool) -> Option<String> {
        Some(self.spy.compiler.to_owned())
    }

    /// A binary is the source itself, so a wrong or damaged one would show in the results.
    fn load_binary(&self, source: Source<'_>, binary: &[u8]) -> Result<Box<dyn Module>, Failure> {
        if self.spy.refuses_binaries {
            return Err(Failure::vendor("load_binary", "refused"));
        }
        assert_eq!(
            binary.len(),
            source.text.len() + self.spy.padding,
            "a damaged binary was loaded"
        );
        assert!(binary.starts_with(source.text.as_bytes()), "a wrong binary was loaded");
        self.module(source, source.text)
    }

    unsafe fn pin(
        &self,
        start: NonNull<u8>,
        bytes: usize,
    ) -> Result<Option<Box<dyn Send + Sync>>, Failure> {
        assert!(bytes > 0 && (start.addr().get() | bytes).is_multiple_of(4096), "not whole pages");
        Ok(Some(Box::new(Arc::clone(&self.spy.pins))))
    }
}

struct WatchedModule {
    inner: Box<dyn Module>,
    binary: Vec<u8>,
    spy: Arc<Spy>,
}

impl Module for WatchedModule {
    fn max_block_size(&self) -> u32 {
        self.inner.max_block_size()
    }

    fn binary(&self) -> Option<Vec<u8>> {
        Some(self.binary.clone())
    }

    unsafe fn run(&self, dispatch: &Dispatch<'_>) -> Result<(), Failure> {
        drop(self.spy.gate.read());
        self.spy.runs.fetch_add(1, SeqCst);
        // SAFETY: the dispatch matches the kernel, and nothing else uses what it writes.
        unsafe { self.inner.run(dispatch) }
    }

    unsafe fn run_timed(&self, dispatch: &Dispatch<'_>) -> Result<Option<Duration>, Failure> {
        // SAFETY: the dispatch matches the kernel, and nothing else uses what it writes.
        unsafe { self.run(dispatch) }.map(|()| Some(RUN_TIME))
    }

    fn resources(&self) -> Resources {
        Resources { registers: Some(24), spilled_bytes: Some(8) }
    }
}
