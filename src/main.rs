//! The `laohu` command.

/// burn allocates every intermediate tensor, and the system's allocator hands the large ones back
/// to the kernel each time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    laohu::main()
}
