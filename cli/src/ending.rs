//! Ends the program cleanly on a signal, or when memory runs out.

use isokern::__private::Litter;
use std::ffi::c_int;

pub fn sweep_on_signals() {
    extern "C" fn sweep(signal: c_int) {
        Litter::sweep();
        // SAFETY: both calls are allowed in a handler.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
    for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM, libc::SIGXCPU, libc::SIGXFSZ] {
        // SAFETY: the handler takes no lock and no memory.
        unsafe {
            // `nohup` and its kin have their way.
            if libc::signal(signal, sweep as *const () as libc::sighandler_t) == libc::SIG_IGN {
                libc::signal(signal, libc::SIG_IGN);
            }
        }
    }
}

/// It takes no memory.
pub fn exit_for_lack_of_memory() -> ! {
    Litter::sweep();
    let line = "error: out of memory\n";
    // SAFETY: the bytes are those of the line. Nothing that could allocate runs after it.
    unsafe {
        libc::write(libc::STDERR_FILENO, line.as_ptr().cast(), line.len());
        libc::_exit(crate::TROUBLE.into())
    }
}
