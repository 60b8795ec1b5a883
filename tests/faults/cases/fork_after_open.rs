// In a forked child, each call must work or return an error. None may hang.
use isokern::prelude::*;
unsafe extern "C" {
    fn fork() -> i32;
    fn waitpid(pid: i32, status: *mut i32, options: i32) -> i32;
    fn alarm(seconds: u32) -> u32;
    fn _exit(code: i32) -> !;
}
#[kernel]
fn bump(_: Item, x: &mut u32) {
    *x += 1;
}
pub fn run() {
    for d in crate::support::devices() {
        let name = d.info();
        for queued in [false, true] {
            let (mut x, mut queue) = (d.zeroed::<u32>(20000).unwrap(), d.queue().unwrap());
            d.launch::<bump>(20000, (x.view_mut(),)).unwrap();
            std::thread::sleep(std::time::Duration::from_millis(200));
            let mut status = 0;
            unsafe {
                let child = fork();
                if child == 0 {
                    alarm(4);
                    let _ = if queued {
                        queue.launch::<bump>(20000, (x.view_mut(),)).and_then(|_| queue.finish())
                    } else {
                        d.launch::<bump>(20000, (x.view_mut(),))
                    };
                    _exit(0)
                }
                waitpid(child, &mut status, 0);
            }
            assert_eq!(status, 0, "{name}, queued {queued}");
        }
    }
}
