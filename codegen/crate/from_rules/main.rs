use graphwright_driver::Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn main() -> std::process::ExitCode {
    simulator::EXPORT.main()
}
