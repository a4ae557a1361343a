fn main() -> std::process::ExitCode {
    texelscope::cli::main()
}
