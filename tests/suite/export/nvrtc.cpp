// Compiles all.cu, and the files that it includes, with NVRTC.
#include <cstdio>
#include <nvrtc.h>
#include <vector>

int main()
{
    nvrtcProgram program;
    nvrtcCreateProgram(&program, "#include \"all.cu\"\n", "main.cu", 0, nullptr, nullptr);
    const char* options[] = {"--include-path=.", "--gpu-architecture=compute_75"};
    nvrtcResult result = nvrtcCompileProgram(program, 2, options);
    size_t size;
    nvrtcGetProgramLogSize(program, &size);
    std::vector<char> log(size + 1);
    nvrtcGetProgramLog(program, log.data());
    std::puts(log.data());
    return result != NVRTC_SUCCESS || size > 1;
}
