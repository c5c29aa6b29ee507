fn main() -> std::process::ExitCode {
    simulator::EXPORT.main()
}
