fn main() -> std::process::ExitCode {
    graphwright_runtime::simulator::main::<simulator::Simulation>()
}
