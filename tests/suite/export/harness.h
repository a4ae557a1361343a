// What the OpenGL and OpenCL harnesses share: a case's files.
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

static std::string read_file(const std::string& name)
{
    std::ifstream file(name, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

static void require(bool condition, const std::string& name, const std::string& what)
{
    if (condition) return;
    std::printf("%s: %s\n", name.c_str(), what.c_str());
    std::exit(1);
}

// Each query is 12 floats, and each result four words.
struct Case {
    std::string name, queries;
    std::vector<std::string> levels;
    std::vector<const void*> pointers;
    std::vector<unsigned> results;
    size_t count;

    Case(const std::string& name, int level_count) : name(name), queries(read_file(name + ".queries"))
    {
        for (int level = 0; level < level_count; ++level) levels.push_back(read_file(name + ".level" + std::to_string(level)));
        for (const std::string& level : levels) pointers.push_back(level.data());
        count = queries.size() / (12 * sizeof(float));
        results.resize(4 * count);
    }

    void save() const { std::ofstream(name + ".results", std::ios::binary).write((const char*)results.data(), 16 * count); }
};
