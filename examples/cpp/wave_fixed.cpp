// Prints the length of the WAVE file on standard input.
#include <cstdint>
#include <cstring>
#include <iostream>
#include <optional>

struct Format {
    std::uint32_t sampleRate = 0;
    std::uint32_t frameBytes = 0;
};

static std::uint32_t littleEndian(const char *bytes, int count)
{
    std::uint32_t value = 0;
    while (count-- > 0)
        value = value << 8 | static_cast<unsigned char>(bytes[count]);
    return value;
}

static std::optional<std::uint32_t> durationSeconds(std::istream &in)
{
    char header[16];
    if (!in.read(header, 12) || std::memcmp(header, "RIFF", 4) != 0)
        return std::nullopt;

    Format format;
    while (in.read(header, 8)) {
        std::streamsize size = littleEndian(header + 4, 4);
        if (std::memcmp(header, "data", 4) == 0) {
            if (format.frameBytes == 0 || format.sampleRate == 0)
                return std::nullopt;
            const auto frames = static_cast<std::uint32_t>(size / format.frameBytes);
            return frames / format.sampleRate;
        }
        if (std::memcmp(header, "fmt ", 4) == 0) {
            if (size < 16 || !in.read(header, 16))
                return std::nullopt;
            format.sampleRate = littleEndian(header + 4, 4);
            format.frameBytes = littleEndian(header + 12, 2);
            size -= 16;
        }
        in.ignore(size + size % 2);
    }
    return std::nullopt;
}

int main()
{
    const auto seconds = durationSeconds(std::cin);
    if (!seconds) {
        std::cerr << "not a WAVE file\n";
        return 1;
    }
    std::cout << *seconds << " s\n";
    return 0;
}
